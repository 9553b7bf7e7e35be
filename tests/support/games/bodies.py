"""Shapes in the plane. Lengths are in tiles, time is in frames, and y points down."""

import math
from dataclasses import dataclass, field, replace

EPSILON = 1e-9


@dataclass(eq=False)
class Body:
    name: str
    pos: list  # the top left corner, before any turn
    size: list
    type: str = "rect"
    angle: float = 0.0
    solid: bool = False
    fixed: bool = False
    vel: list = field(default_factory=lambda: [0.0, 0.0])
    remainder: tuple = (0.0, 0.0)  # the part of a pixel that an integer game has yet to move it
    dead: bool = False
    was: "Body | None" = None  # a frame ago; None if it is new, or was put somewhere on purpose

    def end(self, axis):
        return self.pos[axis] + self.size[axis]

    def middle(self, axis):
        return self.pos[axis] + self.size[axis] / 2

    def shift(self, step, times=1):
        self.pos = [self.pos[0] + step[0] * times, self.pos[1] + step[1] * times]

    def resize(self, size):
        """Keep the middle of its feet in place."""
        self.pos, self.size = [self.middle(0) - size[0] / 2, self.end(1) - size[1]], list(size)

    def copy(self):
        return replace(self, pos=self.pos[:], was=None)

    @property
    def radius(self):
        return min(self.size) / 2 if self.type in ("circle", "capsule") else 0

    def core(self):
        """The corners of what is left when the radius is taken off."""
        w, h = (length / 2 - self.radius for length in self.size)
        c, s = direction(self.angle)
        return [(self.middle(0) + x * c - y * s, self.middle(1) + x * s + y * c) for x in (-w, w) for y in (-h, h)]


def direction(degrees):
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))


def overlaps(a, b):
    return [min(a.end(k) - b.pos[k], b.end(k) - a.pos[k]) for k in (0, 1)]


def penetration(a, b):
    """The depth, negative if they are apart, and the way out for `a`."""
    radius = a.radius + b.radius
    if a.angle or b.angle:
        ours, theirs = set(a.core()), set(b.core())
        angles = [body.angle + turn for body in (a, b) for turn in (0, 90, 180, 270)]
        if radius:
            angles += [math.degrees(math.atan2(p[1] - q[1], p[0] - q[0])) for p in ours for q in theirs]
        return min(
            (radius + max(x * c + y * s for x, y in theirs) - min(x * c + y * s for x, y in ours), (c, s))
            for c, s in map(direction, angles)
        )
    x, y = overlaps(a, b)
    sx, sy = (math.copysign(1, a.middle(k) - b.middle(k)) for k in (0, 1))
    if radius and max(x, y) < radius:
        distance = math.hypot(radius - x, radius - y)
        return radius - distance, (sx * (radius - x) / distance, sy * (radius - y) / distance)
    return (x, (sx, 0)) if x < y else (y, (0, sy))


def depth(body, others):
    return max((penetration(body, other)[0] for other in others), default=-math.inf)


def hits(body, *others):
    return depth(body, others) > EPSILON
