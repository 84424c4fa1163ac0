"""The saved page, which plays without Python from each cell's births and deaths."""
