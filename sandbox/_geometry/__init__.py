"""Shapes, rays, sprites and their queries. Needs numpy and no window."""
