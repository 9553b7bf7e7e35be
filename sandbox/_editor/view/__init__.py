"""Cameras, what they show, and what lies under the cursor."""
