"""Named items in columns, the changes that edit them, their contacts, and their files."""
