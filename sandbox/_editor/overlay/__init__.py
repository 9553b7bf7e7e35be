"""What is drawn over a view, as plain lines and text in screen units."""
