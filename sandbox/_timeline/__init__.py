"""Frames: played scenes, traces, and the recorder that writes them. Needs no window."""
