"""The editor without its window: cameras, selection, tools, handles and history."""
