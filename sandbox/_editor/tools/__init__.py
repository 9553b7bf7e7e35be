"""What the mouse and the keys do to a scene. A drag is computed from its press, and is one undo step."""
