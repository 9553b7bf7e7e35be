"""One editor with its input, its files and its commands: all that a window drives."""

from pathlib import Path

from .controller import Controller
from .document import Document
from .file_flow import FileFlow
from .focus import Focus
from .state import Clipboard, Editor


class Workspace:
    def __init__(
        self, document: Document, state_folder: Path | None = None, clipboard: Clipboard | None = None
    ) -> None:
        self.editor = Editor(document, clipboard)
        self.controller = Controller(self.editor)
        self.focus = Focus(self.editor)
        self.files = FileFlow(self.editor, state_folder)

    @property
    def title(self) -> str:
        document = self.editor.document
        return f"{document.name}{' *' if document.dirty else ''} - Collision Sandbox"
