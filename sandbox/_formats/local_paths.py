"""The paths by which one file names another."""

import re
from pathlib import Path

from .._text import quoted


def local_path(folder: Path, field: str, reference: str) -> Path:
    """Refuses a URL, and a network share, which Windows would connect to."""
    spelled = reference.replace("\\", "/")
    if not spelled or spelled.startswith("//") or re.match(r"[a-zA-Z][\w+.-]+://", spelled):
        raise ValueError(f"{field} must name a local file, not {quoted(reference)}")
    return folder / spelled
