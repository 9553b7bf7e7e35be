"""The queries of a mesh."""
