"""Reads OBJ, STL, PLY and glTF through trimesh, and refuses what trimesh would let through."""

import io
import json
import logging
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from .._files import read_file
from .._geometry import checks
from .._limits import MAX_MODEL_BYTES, LimitError
from .._scene.model import MODEL_SUFFIXES, Mesh
from .._text import quoted
from .text.fields import at


def read_mesh(path: Path) -> Mesh:
    data = read_file(path, MAX_MODEL_BYTES)
    with at(path):
        if path.suffix.lower() not in MODEL_SUFFIXES:
            raise ValueError("a model must be an OBJ, STL, PLY, glTF or GLB file")
        all_vertices, all_faces, count = [np.empty((0, 3))], [np.empty((0, 3), np.int64)], 0
        for vertices, faces, transform in _parts(data, path):
            _check_part(vertices, faces, transform)
            all_vertices.append(vertices @ transform[:3, :3].T + transform[:3, 3])
            all_faces.append(faces + count)
            count += len(vertices)
            if count * 24 > MAX_MODEL_BYTES * 4:  # a small file can repeat one mesh in many nodes
                raise LimitError(f"its nodes add up to {count:,} vertices, past the limit on models")
        if count == 0:
            raise ValueError("the model is empty: it has no vertices")
        joined = checks.columns("the vertex", np.concatenate(all_vertices), 3).T
        return Mesh(path.absolute(), joined, np.concatenate(all_faces))


def _check_part(vertices: Any, faces: Any, transform: Any) -> None:
    if vertices.ndim != 2 or vertices.shape[1] != 3:
        raise ValueError("a vertex does not have three coordinates")
    if not np.isfinite(vertices).all():
        row = checks.first_row(~np.isfinite(vertices.T))
        raise ValueError(f"vertex {row} is infinite or NaN: {tuple(vertices[row].tolist())}")
    checks.columns("the vertex", vertices, 3)
    checks.columns("a node's transform", transform, 4)
    if (bad := (faces < 0) | (faces >= len(vertices))).any():
        raise ValueError(
            f"face {checks.first_row(bad.T)} has the bad index {int(faces[bad][0])}: there are {len(vertices)} vertices"
        )


def _parts(data: bytes, path: Path) -> list[tuple[Any, Any, Any]]:
    """The vertices, faces and column-vector transform of each node."""
    import trimesh  # a third of a second, which most scenes need not pay

    class Neighbours(trimesh.resolvers.FilePathResolver):
        """A glTF's buffers: local regular files only."""

        def get(self, name: str) -> bytes:
            return read_file(path.parent / unquote(name).replace("\\", "/").lstrip("/"), MAX_MODEL_BYTES)

    file_type = path.suffix.lower()[1:]
    logging.getLogger("trimesh").addHandler(_SILENCE)
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            scene: Any = trimesh.load_scene(
                io.BytesIO(_as_ascii(data) if _is_text(data, file_type) else data),
                file_type=file_type,
                resolver=Neighbours(str(path)),
                process=False,  # processing would drop the bad vertices that must be reported
                skip_materials=True,
            )
            nodes = [scene.graph[node] for node in scene.graph.nodes_geometry]
            parts = [(scene.geometry[name], transform) for transform, name in nodes]
            return [
                (
                    np.asarray(part.vertices, np.float64),
                    np.asarray(getattr(part, "faces", ()), np.int64).reshape(-1, 3),
                    np.asarray(transform, np.float64),
                )
                for part, transform in parts
                if len(part.vertices)
            ]
    except LimitError:
        raise
    except IndexError:
        raise ValueError("a face has a bad index: it names a vertex that the file does not have") from None
    except Exception as error:  # trimesh's parsers raise many types
        raise ValueError(f"it is not a readable {file_type.upper()} model: {quoted(str(error))}") from None


_SILENCE = logging.NullHandler()


def _is_text(data: bytes, file_type: str) -> bool:
    if file_type == "stl":  # a binary STL may begin with "solid" too, but its length follows from its count
        return len(data) != 84 + 50 * int.from_bytes(data[80:84], "little")
    return file_type == "obj"


def _as_ascii(data: bytes) -> bytes:
    """Only names and comments hold other characters, and trimesh needs a further package to guess at them."""
    text = data.decode(json.detect_encoding(data), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").encode("ascii", "replace")
