"""The table of the kinds of finding."""

from .finding import Finding
from .invalid import InvalidShape
from .jitter import Jitter
from .mismatch import Mismatch
from .tunnel import Tunnel

KINDS: tuple[type[Finding], ...] = (Tunnel, Jitter, Mismatch, InvalidShape)
