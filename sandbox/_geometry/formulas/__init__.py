"""Each pair of forms has its formulas in one file, written once for floats and for numpy columns."""
