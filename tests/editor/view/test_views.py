import numpy as np
import pytest

from sandbox import Plane
from sandbox._editor.view.views import Area, OrbitView
from sandbox._scene.settings import Camera3D


@pytest.mark.parametrize("orthographic", [False, True])
def test_the_point_under_the_cursor_is_where_its_ray_hits_and_projects_back(orthographic):
    view = OrbitView()
    view.place(Area(100, 40, 640, 360))
    view.camera = Camera3D((3, 1, -2), 20, 50, 35, orthographic)
    for at in ((420, 220), (130, 390), (700, 150)):
        point = view.point_at(at, (0, 0.5, 0), (0, 2))
        assert point == pytest.approx(view.ray(at).cast(Plane((0, 1, 0), -0.5)).point)
        assert view.project(point) == pytest.approx(at) and view.project(np.array([point]))[0] == pytest.approx(at)
