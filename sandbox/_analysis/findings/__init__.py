"""What went wrong in a played scene or a trace."""
