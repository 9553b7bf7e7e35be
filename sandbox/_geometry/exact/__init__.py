"""Convex geometry on Python's integers, so that no verdict is rounded. 2D points get a z of 0."""
