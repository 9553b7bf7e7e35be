"""How each type of item is placed and reshaped with the mouse."""
