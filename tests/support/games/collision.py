"""Collision code as people write it, right and wrong. Each function moves a body by a step, among solids."""

import math

from .bodies import EPSILON, hits, overlaps, penetration


def stop_at(body, solid, axis, heading):
    body.pos[axis] = solid.pos[axis] - body.size[axis] if heading > 0 else solid.end(axis)
    body.vel[axis] = 0


def free(body, step, solids):
    body.shift(step)


def vanish(body, step, solids):
    body.shift(step)
    body.dead = hits(body, *solids)


def axis_by_axis(body, step, solids):
    for axis in (0, 1):
        body.pos[axis] += step[axis]
        for solid in solids:
            if step[axis] and hits(body, solid):
                stop_at(body, solid, axis, step[axis])


def deepest_first(body, step, solids, bounce=0):
    body.shift(step)
    for _ in range(4):
        depth, normal = max((penetration(body, solid) for solid in solids), default=(0, None))
        if depth <= EPSILON:
            return
        body.shift(normal, depth)
        inward = min(0, body.vel[0] * normal[0] + body.vel[1] * normal[1])
        body.vel = [v - (1 + bounce) * inward * n for v, n in zip(body.vel, normal, strict=True)]


def undo(body, step, solids):
    for axis in (0, 1):
        before = body.pos[axis]
        body.pos[axis] += step[axis]
        if hits(body, *solids):
            body.pos[axis], body.vel[axis] = before, 0


def in_substeps(code):
    def move(body, step, solids):
        count, before = math.ceil(math.hypot(*step) / 0.08), body.vel[:]
        for _ in range(count):
            code(body, [length / count for length in step], solids)
            if body.dead or any(v * u < 0 for v, u in zip(body.vel, before, strict=True)):
                return

    return move


def least_overlap(body, step, solids):
    """Takes the tiles in list order, so one that has barely been entered looks like a wall."""
    body.shift(step)
    for solid in solids:
        x, y = overlaps(body, solid)
        if min(x, y) > EPSILON:
            axis = 0 if x < y else 1
            stop_at(body, solid, axis, solid.middle(axis) - body.middle(axis))


def touching_blocks(body, step, solids):
    """Has >= for >, so the next tile of the floor is in the way."""
    for solid in solids:
        ahead = solid.pos[0] - body.end(0)
        if -EPSILON <= ahead < step[0] and overlaps(body, solid)[1] >= -EPSILON:
            step, body.vel[0] = (ahead, step[1]), 0
    axis_by_axis(body, step, solids)


def unsorted_sweep(body, step, solids):
    """Sweeps against each tile in list order, and not the nearest first."""
    step = list(step)
    for solid in solids:
        spans = []
        for k in (0, 1):
            gaps = solid.pos[k] - body.end(k), solid.end(k) - body.pos[k]
            still = (-math.inf, math.inf) if gaps[0] < -EPSILON and gaps[1] > EPSILON else (math.inf, -math.inf)
            spans.append(sorted(gap / step[k] for gap in gaps) if abs(step[k]) > EPSILON else still)
        axis = 0 if spans[0][0] >= spans[1][0] - EPSILON else 1
        if -EPSILON <= spans[axis][0] < min(1, spans[0][1], spans[1][1]):
            step[axis], body.vel[axis] = step[axis] * spans[axis][0], 0
    body.shift(step)


def by_sign(body, step, solids, axis, heading=None):
    """Moves along both axes, then blames one for any overlap."""
    body.shift(step)
    for solid in solids:
        if hits(body, solid):
            k = axis if heading or step[axis] else 1 - axis
            stop_at(body, solid, k, heading or step[k])


def resolve_then_move(body, step, solids):
    """Mends the last frame's overlap by this frame's direction."""
    for solid in solids:
        if step[0] and hits(body, solid):
            stop_at(body, solid, 0, step[0])
    body.shift(step)


def flip(body, step, solids, keep=1.0, axis=None):
    """Reverses on any overlap, even on its way out."""
    body.shift(step)
    for solid in solids:
        if hits(body, solid):
            x, y = overlaps(body, solid)
            body.vel[int(y < x) if axis is None else axis] *= -keep
            return


def first_hit(body, step, solids, share=1.0, limit=math.inf, margin=0.0):
    """Pushes out of one solid a frame, and leaves the velocity alone."""
    body.shift(step)
    for solid in solids:
        depth, normal = penetration(body, solid)
        if depth > EPSILON:
            body.shift(normal, min(depth * share, limit) + margin)
            return


def halt(body, step, solids):
    """Stops the fall, and never pushes out."""
    body.shift(step)
    if hits(body, *solids):
        body.vel[1] = 0
