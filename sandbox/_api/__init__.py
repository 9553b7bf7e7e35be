"""The public `Scene`, which needs the file formats below it."""
