"""Tiled maps, as XML and as JSON."""
