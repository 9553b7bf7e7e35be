"""Any convex form against any other. Floats answer where they can prove it, and integers do the rest."""
