"""Picking code as people write it with GLM, with mistakes switched on by name, and random cameras to run it on."""

import math
from dataclasses import dataclass

import numpy as np
from pyglm import glm

KINDS = ("perspective", "orthographic", "off-centre", "left-handed", "reversed", "zero-to-one", "infinite", "vulkan")
KINDS += ("far-away",)
CAUSES = [
    "y-flip",
    "pixel-ratio",
    "viewport-offset",
    "transposed",
    "view-space",
    "no-w-divide",
    "eye-origin",
    "not-normalized",
    "offset",
    "window-size",
    "aspect",
    "field-of-view",
    "camera",
    "reversed-z",
    "starts-late",
    "infinite-far",
    "matrix-order",
    "direction-as-point",
    "point-as-direction",
    "integer-division",
    "ndc-range",
]
# Pairs that cannot be written together: both replace the same line, or one leaves the other nothing to act on.
_DIRECTIONS = {"direction-as-point", "point-as-direction", "reversed-z", "infinite-far"}
_NEVER = [{"view-space", other} for other in ("camera", "matrix-order", "direction-as-point", "no-w-divide")]
_NEVER += [{"direction-as-point", other} for other in ("matrix-order", "no-w-divide", "transposed", "starts-late")]
_NEVER += [{"eye-origin", other} for other in ("no-w-divide", "infinite-far", "starts-late", "reversed-z")]
_NEVER += [{"infinite-far", other} for other in ("no-w-divide", "matrix-order", "transposed", "not-normalized")]
_NEVER += [{"reversed-z", "starts-late"}, {"view-space", "point-as-direction"}]


def kinds_for(causes):
    """The cameras on which each of these mistakes does harm."""
    causes = set(causes)
    if causes in _NEVER or len(causes & _DIRECTIONS) > 1:
        return ()
    if "eye-origin" in causes:
        return ("orthographic",)
    if "infinite-far" in causes:
        return ("infinite",)
    harmless = {"orthographic"} if "no-w-divide" in causes else set()
    harmless |= {"infinite"} if causes & {"point-as-direction", "reversed-z", "starts-late"} else set()
    return tuple(kind for kind in KINDS if kind not in harmless)


@dataclass
class Camera:
    kind: str
    eye: glm.vec3
    target: glm.vec3
    fov: float
    near: float
    far: float
    window: tuple
    ratio: float
    viewport: tuple

    @classmethod
    def random(cls, rng, kind, causes=()):
        window = [(1280, 720), (1920, 1080), (1000, 800), (1366, 768)][rng.integers(4)]
        ratio = float(rng.choice([2, 1.5] if "pixel-ratio" in causes else [1, 1, 2]))
        width, height = (side * ratio for side in window)
        viewport = (0, 0, width, height)
        if "viewport-offset" in causes or rng.random() < 0.25:
            viewport = (200, 60, width - 200, height - 100)
        target = rng.uniform(-2, 2, 3) + (rng.uniform(-2000, 2000, 3) if kind == "far-away" else 0)
        eye = target + rng.uniform(3, 12, 3) * rng.choice([-1, 1], 3)
        near, far = float(rng.choice([0.1, 0.3, 1])), float(rng.choice([100, 250]))
        return cls(kind, glm.vec3(*eye), glm.vec3(*target), rng.uniform(0.6, 1.3), near, far, window, ratio, viewport)

    @property
    def depths(self):
        """Of the near and the far plane."""
        return (1, 0) if self.kind == "reversed" else (0, 1) if self.kind in ("zero-to-one", "vulkan") else (-1, 1)

    @property
    def aspect(self):
        return self.viewport[2] / self.viewport[3]

    def view(self, eye=None, up=(0, 1, 0)):
        look = glm.lookAtLH if self.kind == "left-handed" else glm.lookAtRH
        return look(self.eye if eye is None else eye, self.target, glm.vec3(up))

    def projection(self, fov=None, aspect=None):
        fov, aspect, near, far = fov or self.fov, aspect or self.aspect, self.near, self.far
        top = math.tan(fov / 2)
        if self.kind == "orthographic":
            return glm.ortho(-10 * top * aspect, 10 * top * aspect, -10 * top, 10 * top, near, far)
        if self.kind == "off-centre":
            return glm.frustum(*(near * top * side for side in (-0.7 * aspect, 1.3 * aspect, -1.2, 0.8)), near, far)
        if self.kind == "infinite":
            return glm.infinitePerspective(fov, aspect, near)
        if self.kind == "reversed":
            return glm.perspectiveRH_ZO(fov, aspect, far, near)
        make = {
            "left-handed": glm.perspectiveLH_NO,
            "zero-to-one": glm.perspectiveRH_ZO,
            "vulkan": glm.perspectiveRH_ZO,
        }
        matrix = make.get(self.kind, glm.perspective)(fov, aspect, near, far)
        if self.kind == "vulkan":
            matrix[1][1] *= -1
        return matrix

    def fields(self):
        """Reversed z says [0, 1], as people write it."""
        return {
            "view": self.view(),
            "projection": self.projection(),
            "window": self.window,
            "framebuffer": [side * self.ratio for side in self.window],
            "viewport": self.viewport,
            "depth_range": sorted(self.depths),
            "ndc_y": "down" if self.kind == "vulkan" else "up",
        }

    def clicks(self, rng, count):
        x, y, width, height = np.divide(self.viewport, self.ratio)
        return rng.uniform((x, y), (x + width, y + height), (count, 2)).round().tolist()


def picker(rng, camera, causes):
    """The function, and the numbers that a fit should find."""
    planted = {
        "offset": [[0, 30], [8, 31], [-240, 0], [0, -22]][rng.integers(4)],
        "size": [[1024, 768], [800, 600], [1600, 1000], [640, 480]][rng.integers(4)],
        "aspect": camera.aspect * float(rng.choice([0.75, 0.9, 1.2])),
        "fov_y": math.degrees(camera.fov) + float(rng.choice([-15, 6, 30])),
    }
    view = camera.view()
    if "camera" in causes:
        view = [
            camera.view(camera.eye + glm.vec3(*rng.uniform(0.3, 1.5, 3))),
            view * glm.translate(glm.vec3(2, 0, -1)) * glm.rotate(0.4, glm.vec3(0, 1, 0)),
            camera.view(up=(0, 0, 1)),
        ][rng.integers(3)]
    planted["eye"] = list(glm.inverse(view)[3].xyz)
    fov = math.radians(planted["fov_y"]) if "field-of-view" in causes else None
    projection = camera.projection(fov, planted["aspect"] if "aspect" in causes else None)
    view = glm.mat4() if "view-space" in causes else view
    inverse = glm.inverse(view * projection if "matrix-order" in causes else projection * view)
    inverse = glm.transpose(inverse) if "transposed" in causes else inverse
    eye = glm.inverse(view)[3].xyz
    flat = camera.kind == "orthographic"
    from_eye = rng.random() < 0.4 and not flat and not {"reversed-z", "starts-late"} & set(causes)
    centre = float(rng.choice([0, 0, 0.5]))  # of the pixel

    def ndc(x, y):
        x, y = np.add((x, y), planted["offset"] if "offset" in causes else 0).tolist()
        scale = 1 if "pixel-ratio" in causes else camera.ratio
        left, top, width, height = camera.viewport
        left, top = (0, 0) if "viewport-offset" in causes else (left, top)
        if "window-size" in causes:
            width, height = (side * camera.ratio for side in planted["size"])
        x, y = x * scale - left + centre, y * scale - top + centre
        down = (camera.kind == "vulkan") != ("y-flip" in causes)
        if "integer-division" in causes:
            x, y = int(2 * int(x) / width) * width / 2, int(2 * int(y) / height) * height / 2
        if "ndc-range" in causes:
            return x / width, y / height if down else 1 - y / height
        return 2 * x / width - 1, 2 * y / height - 1 if down else 1 - 2 * y / height

    def unproject(x, y, z):
        point = inverse * glm.vec4(x, y, z, 1)
        return point.xyz if "no-w-divide" in causes else point.xyz * (1 / point.w if point.w else math.inf)

    def pick(x, y):
        x, y = ndc(x, y)
        first, last = camera.depths[::-1] if "reversed-z" in causes else camera.depths
        last = 0.5 if camera.kind == "infinite" and "infinite-far" not in causes else last
        near, far = unproject(x, y, first), unproject(x, y, last)
        origin = eye if from_eye else near
        direction = far if "point-as-direction" in causes else far - origin
        if "direction-as-point" in causes:
            step = glm.inverse(projection) * glm.vec4(x, y, first, 1)
            ahead = 1 if camera.kind == "left-handed" else -1
            direction = (glm.inverse(view) * glm.vec4(step.xy * (not flat), ahead, 1)).xyz
        if "starts-late" in causes:
            origin = unproject(x, y, (first + last) / 2 if flat else last)
        if "eye-origin" in causes:
            origin = eye
        return origin, glm.normalize(direction) * (7 if "not-normalized" in causes else 1)

    return pick, planted


def printed(value, style):
    """`style` is a format such as ".3f", or None for every digit."""
    numbers = np.array(value.to_list())
    return (np.vectorize(lambda part: float(format(part, style)))(numbers) if style else numbers).tolist()


def recorded(camera, pick, clicks, style=None):
    """A pick case, as a file would hold it."""
    fields = {name: np.asarray(value).tolist() for name, value in camera.fields().items()}
    fields |= {"view": printed(camera.view(), style), "projection": printed(camera.projection(), style)}
    rays = [[printed(part, style) for part in pick(*click)] for click in clicks]
    samples = [
        {"click": click, "ray": {"origin": o, "direction": d}} for click, (o, d) in zip(clicks, rays, strict=True)
    ]
    return fields | {"samples": samples}
