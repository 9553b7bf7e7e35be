"""Makes a document of any file that the editor opens."""

from pathlib import Path

from ..._formats.pick_json import case_of, is_pick_case
from ..._formats.scene.reader import scene_of
from ..._formats.text.fields import at
from ..._formats.text.loose_json import read_document
from ..._formats.trace.reader import Trace, is_trace
from ..._geometry.images.codec import SUFFIXES as IMAGE_SUFFIXES
from ..._scene.model import MODEL_SUFFIXES
from ..._scene.settings import Settings
from ..._scene.store import Store
from ..model.document import Document
from .import_assets import item_of_file

ART_SUFFIXES = (*IMAGE_SUFFIXES, *MODEL_SUFFIXES)


def open_document(path: Path, *, placeholders: bool = True, follow: bool = False) -> tuple[Document, list[str]]:
    """The document, and warnings. Only a scene keeps its path: a save must not overwrite anything else."""
    if (follow and not path.exists()) or is_trace(path):
        document = Document(name=path.name)
        document.trace, document.live = Trace(path, placeholders=placeholders, follow=follow), follow
        return document, [] if follow else document.trace.warnings
    if follow:
        raise ValueError(f"{path}: --follow is for a trace, and this is none. A scene is reloaded when it changes.")
    if path.suffix.lower() in ART_SUFFIXES:
        return Document(Store([item_of_file(path)]), name=path.stem), []
    content = read_document(path)
    with at(path):
        if is_pick_case(content):
            case, notes = case_of(content)
            document = Document(Store(settings=Settings(frozen=case)), name=path.stem)
            document.lone_case = case
        else:
            store, notes = scene_of(content, path.parent, placeholders=placeholders)
            document = Document(store, path)
    return document, [f"{path}: {note}" for note in notes]
