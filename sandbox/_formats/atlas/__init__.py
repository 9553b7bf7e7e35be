"""Sprite atlases."""
