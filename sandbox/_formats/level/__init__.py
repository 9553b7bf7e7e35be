"""Levels from Tiled and LDtk."""
