"""Named items in columns, the changes that edit them, and their contacts."""
