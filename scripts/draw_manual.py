"""Draws the pictures in docs/images from the real editor, with no display: `uv run python scripts/draw_manual.py`."""

import contextlib
import tempfile
from pathlib import Path

from sandbox._app.graphics import offscreen_context
from sandbox._editor import commands
from sandbox._editor.files.open_document import open_document
from sandbox._editor.workspace import Workspace
from sandbox._formats.bundled import locate
from sandbox._geometry.images.codec import encode_png
from sandbox._render.gpu import Target, read_pixels
from sandbox._ui.main_window import MainWindow

IMAGES = Path(__file__).resolve().parents[1] / "docs/images"
SIZE = (1360, 850)
# picture: (scene, what is selected, commands to run)
PICTURES = {
    "welcome": ("welcome", ["blast"], []),
    "explain": ("circle-rectangle", ["near", "block"], []),
    "masks": ("pixel-perfect", ["ship"], ["masks"]),
    "culling": ("culling", ["camera"], []),
    "model": ("model-bounds", ["tilted"], []),
    "rays": ("hard-rays", ["along a face"], []),
    "picking": ("picking", [], []),
    "snag": ("snag", [], ["next finding"]),
    "level": ("cave", [], ["seams"]),
    "speed": ("circles", [], ["scatter", "partition"]),
}


def main() -> None:
    with offscreen_context() as ctx, tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        target = Target(ctx, SIZE)
        for picture, (scene, names, steps) in PICTURES.items():
            workspace = Workspace(open_document(locate(scene))[0])
            workspace.editor.select([workspace.editor.store.named(name).id for name in names])
            workspace.editor.options.scatter_count = 300
            while workspace.controls.busy:
                workspace.tick(0)
            for step in steps:
                commands.run(workspace, step)
            main_window = MainWindow(ctx, workspace)
            for _ in range(40 if picture == "speed" else 4):
                main_window.frame(target.framebuffer, SIZE)
            main_window.release()
            (IMAGES / f"{picture}.png").write_bytes(encode_png(read_pixels(target.framebuffer, SIZE)))


if __name__ == "__main__":
    main()
