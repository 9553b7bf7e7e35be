"""Frames, and playing a scene. Needs no window."""
