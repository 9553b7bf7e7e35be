"""Finds the few pairs worth testing among many shapes."""
