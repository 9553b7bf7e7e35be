"""The public shapes: a file for each, with its array."""
