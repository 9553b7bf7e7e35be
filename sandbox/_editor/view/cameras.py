"""The two views: which of them are shown, and where their cameras are pointed for the user."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ..._geometry.answers import Floats, Ints
from ..._scene.rows import Rows
from ..._scene.store import Store
from .extents import corners_of, points_to_frame, screen_bounds
from .frustum import frustum_points
from .views import OrbitView, View, View2D


class Cameras:
    """`store` gives the scene that is shown, and `nearby_points` where its shapes go in the frames around this one."""

    def __init__(self, store: Callable[[], Store], nearby_points: Callable[[int], Floats]) -> None:
        self._store, self._nearby_points = store, nearby_points
        self.flat, self.orbit = View2D(), OrbitView()
        self.views: dict[int, View] = {2: self.flat, 3: self.orbit}
        self._zoomed: tuple[View, object] | None = None

    @property
    def store(self) -> Store:
        return self._store()

    def look_at_scene(self) -> None:
        """Shows the spaces that the scene holds, framed to fit unless it has cameras."""
        settings = self.store.settings
        held = {*self.store.rows.dimension.tolist(), *settings.arenas, *([3] if settings.frozen else [])}
        self.shown = tuple(sorted(held)) or (2, 3)
        self.active = self.views[self.shown[0]]  # the view that keys act on
        for view, saved in ((self.flat, settings.camera_2d), (self.orbit, settings.camera_3d)):
            view.camera = saved or type(view).camera
            if not saved:
                self.frame(view, self.store.rows)
        if not settings.camera_3d:
            self.look_at_frozen()

    def show(self, dimensions: Iterable[int]) -> None:
        self.shown = tuple(sorted(set(dimensions)))
        if self.active.dimension not in self.shown:
            self.active = self.views[self.shown[0]]

    def frame(self, view: View, rows: Rows) -> None:
        points = points_to_frame(rows.take((rows.dimension == view.dimension) & ~rows.hidden), view.dimension)
        if view is self.orbit and self.store.settings.frozen and rows is self.store.rows:
            points = np.vstack([points, frustum_points(self.store.settings.frozen, self.store.rows)])
        if (arena := self.store.settings.arenas.get(view.dimension)) and rows is self.store.rows:
            points = np.vstack([points, corners_of(arena._form)])
        elif rows is self.store.rows:
            points = np.vstack([points, self._nearby_points(view.dimension)])
        if len(points):
            view.frame(points)

    def zoom_to(self, view: View, rows: Rows) -> None:
        """On the smallest of these, now and before: framing a whole wall would make a bullet too small to see."""
        rows = rows.take(rows.dimension == view.dimension)
        small = rows.take(rows.name == rows.name[np.argmin((rows.hi - rows.lo).max(axis=0))])
        points = points_to_frame(small, view.dimension)
        reach = max(float(np.ptp(points, axis=0).max()) * 0.5, float((small.hi - small.lo).max()) * 2)
        view.frame(np.vstack([points - reach, points + reach]))
        self._zoomed = view, view.camera

    def undo_zoom(self) -> None:
        """Undoes `zoom_to`, unless the camera has been moved since."""
        if self._zoomed and self._zoomed[0].camera == self._zoomed[1]:
            self.frame(self._zoomed[0], self.store.rows)

    def look_at_frozen(self) -> None:
        """From one side, where the frustum is seen at its length."""
        if case := self.store.settings.frozen:
            x, _, z = case.ray().direction
            self.orbit.camera = replace(OrbitView.camera, yaw=math.degrees(math.atan2(-x, -z)) + 65, pitch=20.0)
            self.frame(self.orbit, self.store.rows)

    def keep_in_sight(self, static_count: int, selection: Ints) -> None:
        """Frames again once the rows after the scenery have left the view; not a camera that the user set."""
        moving = self.store.rows.take(np.arange(static_count, len(self.store)))
        chosen = moving.take(np.isin(moving.id, selection))
        moving = chosen if len(chosen) else moving
        if len(moving) and not np.isin(moving.dimension, self.shown).any():
            self.show([*self.shown, int(moving.dimension[0])])
        for view in (view for view in self.views.values() if view.is_framed):
            lo, hi = screen_bounds(view, moving.take(moving.dimension == view.dimension))
            if len(lo) and not ((hi >= view.area[:2]) & (lo <= np.add(view.area[:2], view.area[2:]))).all(axis=1).any():
                self.frame(view, self.store.rows)
