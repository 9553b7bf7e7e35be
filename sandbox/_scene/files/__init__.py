"""Reading and writing the files that people keep: scenes, models and pick cases."""
