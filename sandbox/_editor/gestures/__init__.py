"""What a drag does, from press to release. Each is computed from the press, and is one undo step."""
