"""A scene being edited, with its history and its file."""

from pathlib import Path

from .._scene.files.bundled import is_bundled
from .._scene.files.scene_writer import write_scene
from .._scene.pick_case import PickCase
from .._scene.store import Store
from .._timeline.trace import Trace
from .history import History

Stamp = tuple[int, ...] | None


def disk_stamp(path: Path | None) -> Stamp:
    """Changes when the file does. None if there is no file."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)


class Document:
    def __init__(self, store: Store | None = None, path: Path | None = None, *, name: str = "untitled") -> None:
        self.store = Store() if store is None else store
        self.history = History(self.store)
        self.name = path.name if path else name
        # A bundled scene is the installation's, not the user's: saving it asks for a place.
        self.path = path.absolute() if path and not is_bundled(path) else None
        if path and not self.path:
            self.name = path.stem
        self.lone_case: PickCase | None = None  # set when the file was a pick case, not a scene
        self.trace: Trace | None = None  # set when it was a trace, which is shown and never written
        self.live = False  # whether the trace's newest frame is shown as it is written
        self.stamp = disk_stamp(self.path)
        self.outlived_its_file = False  # the file is gone or holds something else: this may be the only copy
        self._saved_state: object = self.history.state

    @property
    def source(self) -> Path | None:
        """What to open, to have it again."""
        return self.path if self.trace is None else self.trace.path.absolute()

    @property
    def edited(self) -> bool:
        return self.history.state is not self._saved_state

    @property
    def dirty(self) -> bool:
        """Whether closing would lose anything."""
        return self.edited or self.outlived_its_file

    def mark_edited(self) -> None:
        """For work that no file holds, however much of it is undone."""
        self._saved_state = object()

    def save(self, path: Path) -> None:
        write_scene(self.store, path)
        self.path, self.name, self.outlived_its_file = path.absolute(), path.name, False
        self.stamp, self._saved_state = disk_stamp(self.path), self.history.state
