"""Reading a user's file within a limit, and writing one so that a failure leaves the old one whole."""

import contextlib
import os
import secrets
import shutil
import stat
from pathlib import Path

from ._limits import LimitError, SceneError

PathLike = str | os.PathLike[str]


def read_file(path: Path, limit: int) -> bytes:
    """Regular files only: a pipe or a device would block, or never end."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SceneError(f"{path}: is {'a folder' if path.is_dir() else 'not a regular file'}")
        if status.st_size > limit:
            raise LimitError(f"{path}: is {status.st_size / 2**20:,.1f} MiB, past the limit of {limit >> 20} MiB")
        return path.read_bytes()
    except FileNotFoundError:
        raise SceneError(f"{path}: no such file") from None
    except (SceneError, LimitError):
        raise
    except (OSError, ValueError) as error:  # ValueError: a NUL or a lone surrogate in the name
        raise SceneError(f"{path}: cannot be read ({getattr(error, 'strerror', error)})") from None


def write_atomically(path: Path, data: bytes) -> None:
    """Raises OSError, naming `path`, if it cannot be written."""
    target = Path(os.path.realpath(path))  # through a link, not over it
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise OSError(0, "it is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):  # a rename would ignore the read-only flag
            raise PermissionError(13, "the file is read-only")
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
