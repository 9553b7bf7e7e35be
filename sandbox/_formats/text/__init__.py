"""JSON as people type it: its syntax, its limits and its fields."""
