"""Pairs and findings as Python code and as tests."""
