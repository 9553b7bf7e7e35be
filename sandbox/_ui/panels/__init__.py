"""The panes of the sidebar."""
