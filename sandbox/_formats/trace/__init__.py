"""Trace files, and the recorder that writes them."""
