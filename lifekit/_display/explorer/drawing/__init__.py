"""Edits: the tools, and the file and the drafts that keep a drawing."""
