"""The second process of `background_numba`."""

import sys

from .background_numba import compile_to_cache

if __name__ == "__main__":
    sys.exit(not compile_to_cache(sys.argv[1]))
