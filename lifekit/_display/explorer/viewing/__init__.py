"""Space: where each camera looks, what is sent of a generation, and how that is painted."""
