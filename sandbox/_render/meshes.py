"""Draws models' meshes."""

import moderngl
import numpy as np

from .._editor.view.palette import rgb
from .._scene.model import Mesh, Model
from .._scene.rows import NO_COLOR, Rows
from .camera_uniforms import CameraUniforms
from .gpu import GlResources, Pool, Shader

_CLAY = 0xC9C4BA


class _Uploaded(GlResources):
    def __init__(self, shader: Shader, mesh: Mesh) -> None:
        super().__init__(shader.ctx)
        self.middle = mesh.vertices.mean(axis=0)  # a survey's coordinates would not fit float32
        vertices = self.own(self.ctx.buffer((mesh.vertices - self.middle).astype(np.float32).tobytes()))
        indices = self.own(self.ctx.buffer(mesh.faces.astype(np.uint32).tobytes())) if len(mesh.faces) else None
        self.array = self.own(self.ctx.vertex_array(shader.program, [(vertices, "3f", "in_position")], indices))
        self.mode = moderngl.TRIANGLES if indices else moderngl.POINTS


def model_rows(rows: Rows) -> list[int]:
    return np.flatnonzero(rows.of_type(Model) & ~rows.hidden).tolist()


class MeshPass(GlResources):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._shader = self.own(Shader(ctx, "mesh.vert", "mesh.frag"))
        self.uploaded = self.own(Pool())

    def draw(self, camera: CameraUniforms, rows: Rows, models: list[int]) -> None:
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.PROGRAM_POINT_SIZE)
        self._shader.set(**camera.uniforms)
        for row in models:
            self._draw_one(camera, rows.body[row], _CLAY if rows.color[row] == NO_COLOR else int(rows.color[row]))

    def _draw_one(self, camera: CameraUniforms, model: Model, color: int) -> None:
        mesh = self.uploaded.get(model.mesh, lambda: _Uploaded(self._shader, model.mesh))
        placement = np.eye(4)
        placement[:3, :3] = model.fit.matrix
        placement[3, :3] = mesh.middle @ model.fit.matrix + (model.position - camera.eye)
        self._shader.set(placement=placement, ink=rgb(color)[:3])
        mesh.array.render(mesh.mode)
