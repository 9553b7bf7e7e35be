"""What each cause means, and its cure."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..._geometry.forms import Box
from .case import Case


class Cause(NamedTuple):
    fault: str  # completes a sentence that starts "The function"
    cure: str


_CAUSES = {
    "touching": Cause(
        "is wrong only where the two just touch",
        "Use the same comparison on every side: < everywhere if touching is no hit, and <= everywhere if it is one.",
    ),
    "truncation": Cause(
        "answers for coordinates that are cut to whole numbers",
        "Keep floats all the way: no int(), cast or integer rectangle (pygame has FRect). "
        "If your game has only whole numbers, check with integers=True, or --integers.",
    ),
    "float32": Cause(
        "gets a clear case wrong through float32 rounding, which is coarse for large numbers",
        "Subtract one position from the other before anything else, or compute in doubles.",
    ),
    "bounds-only": Cause(
        "tests the box around a shape, and not the shape",
        "Keep that as a quick first test, and follow it with one of the shape itself: "
        "the distance to the closest point for a round one, and every side for one that slants.",
    ),
    "corners-only": Cause(
        "tests only whether a corner of one is inside the other",
        "Two shapes can meet with no corner inside. Compare their intervals on each separating axis; "
        "for a round one, take the distance to the closest point; for a concave one, also test whether edges cross.",
    ),
    "edges-only": Cause(
        "tests only whether the outlines cross",
        "Where they do not, also test whether a point of either shape lies inside the other.",
    ),
    "missing-axes": Cause(
        "leaves out some of the separating axes",
        "Look for a gap at both ends, on the normal of every side of both shapes. In 3D, add the cross product of each "
        "edge of one with each edge of the other. For a round shape, add the line from it to the closest corner.",
    ),
    "behind": Cause("hits what lies behind the start", "Answer None where the path leaves the shape before 0."),
    "inside": Cause("fails when it starts inside", "Test for that first, and answer 0."),
    "parallel": Cause(
        "fails where the direction has a zero",
        "Do not divide by that zero. On such an axis, test only whether the start lies between the two sides.",
    ),
    "unsigned": Cause(
        "gives depths that have no sign, so from one side it pushes the wrong way",
        "Give the move a direction: negate it where a's centre comes before b's along its axis.",
    ),
    "swapped": Cause("answers for b against a", "Exchange a and b. For a push-out, that reverses the move."),
    "shared-size": Cause(
        "uses the size of the overlap as the depth, which is too little where one shape spans the other",
        "On each axis, take the shorter of the two ways out: b's high side minus a's low side, "
        "and b's low side minus a's high side.",
    ),
    "same-center": Cause(
        "fails where the centres are the same, or have the same coordinate on the axis of the move",
        "There is no direction between them then, and a sign of 0 is no move. Choose a fixed way, such as +x.",
    ),
    "center-inside": Cause(
        "fails where the middle of a round shape lies in or on the other",
        "The closest point is then the middle itself, and gives no direction. "
        "Push out through the nearest side, by the distance to it plus the radius.",
    ),
    "parallel-edges": Cause(
        "fails where the two have parallel edges",
        "Their cross product is then zero, or only rounding. Skip such an axis, and do not divide by its length.",
    ),
    "no-rotation": Cause(
        "ignores a rotation", "Rotate the corners, or transform the other shape into the rotated one's local space."
    ),
    "rotation-sign": Cause(
        "turns a shape the wrong way",
        "Negate the angle. Corners are turned by the rotation, and a point goes into the shape's frame by its inverse.",
    ),
    "radians": Cause("treats degrees as radians", "Multiply the rotation by pi / 180 before sin and cos."),
    "winding": Cause(
        "fails for polygons of one winding",
        "Reverse the points where the signed area has the other sign, or use a test that takes either.",
    ),
    "convex-only": Cause(
        "fails for concave polygons",
        "Split them into convex parts, or test whether edges cross and whether a point of one is inside the other.",
    ),
    "squared": Cause("gives the square of the gap", "Take the square root."),
    "negative-gap": Cause("gives a negative gap for an overlap", "Return max(gap, 0)."),
    "miss-value": Cause(
        "gives a number for a miss, where None is expected",
        "If that is your convention, keep it, and check a wrapper that turns this number into None.",
    ),
    "half-size": Cause(
        "treats a shape as twice or half its size",
        "A radius is half of a diameter, and a half extent is half of a size. Look for a / 2 too many or too few.",
    ),
    "corner-center": Cause(
        "mixes up a shape's top left corner and its centre",
        "A rectangle's x and y are its corner: add half its size to get its centre. A circle is given by its centre.",
    ),
    "width-height": Cause("mixes up a width and a height", "Pair x with width and y with height, in every term."),
    "unclamped": Cause(
        "treats a segment as an infinite line", "Clamp the closest point's parameter t to the range from 0 to 1."
    ),
    "squared-radius": Cause(
        "squares the distance and the radii differently",
        "Compare the squared distance with the squared radius. For two radii that is (r1 + r2)², not r1² + r2².",
    ),
    "any-axis": Cause(
        "finds a hit where the two overlap on any one axis", "They must overlap on every axis: join the tests with and."
    ),
    "half-move": Cause(
        "gives half of the move",
        "Return the whole depth. If your game moves each shape by half, check a wrapper that doubles the move.",
    ),
    "end-only": Cause(
        "tests only where the motion ends, so a fast shape passes through",
        "Find the time of the first contact: cast the motion as a ray against b, grown by the size of a.",
    ),
    "far-side": Cause(
        "gives the distance at which the ray leaves the shape",
        "Take the smaller root, or the latest entry into a slab. Where that is negative, from inside, answer 0.",
    ),
    "one-sided": Cause(
        "hits a surface from one side only",
        "Compare the absolute value of the determinant, or of normal · direction, with the epsilon. "
        "If you mean to cull back faces, this is no mistake.",
    ),
}

_TOUCHING_CURES = {
    "contains": "A shape contains what touches it from inside: compare with <=, not <.",
    "cast": "A ray hits what it grazes, runs along or starts on: let equal values count as a hit.",
    "sweep": "Sliding along, grazing or leaving is no impact. Moving in from a touch is one at 0, and arriving at the "
    "very end is one at 1. Look at each < and <=.",
}


def _conversion(query: str, got: Any) -> str:
    """For a function that may well be right, but returns its answer in another form."""
    wrapper = "The function may still be right. Check a wrapper that returns"
    if isinstance(got, BaseException | str | bytes):
        return ""
    if isinstance(got, float | np.floating) and math.isnan(got):
        return "Look for 0 / 0, 0 * infinity, or the root of a negative number."
    several = isinstance(got, tuple | list | dict)
    if query in ("intersects", "contains"):
        if several:
            return f"{wrapper} only whether it is a hit."
        return f"{wrapper} bool(result)." + " If it is always None, a return is missing." * (got is None)
    if isinstance(got, bool | np.bool_) and query == "cast":
        return (
            "If False is your miss, check a wrapper that turns it into None. If the function tells only whether "
            "the ray hits, take the distance from ray.cast: "
            "(hit.distance if (hit := ray.cast(b)) else 0) if function(ray, b) else None."
        )
    if query != "distance" and (got is False or (isinstance(got, float | np.floating) and got == math.inf)):
        return f"{wrapper} None in place of {got}." if query != "penetration" or got is False else ""
    if query == "penetration":
        is_pair = isinstance(got, tuple | list) and any(hasattr(part, "__len__") for part in got)
        return f"{wrapper} the normal times the depth, pointing the way that a must move." * is_pair
    number = {"distance": "gap", "sweep": "time, or None for a miss", "cast": "distance, or None for a miss"}[query]
    return f"{wrapper} only the {number}." * several


def describe(cause: str, query: str, case: Case, got: Any) -> Cause:
    if cause == "raises" and isinstance(got, BaseException):
        return Cause("raises an exception", "")
    if cause == "raises":
        return Cause("returns something of the wrong kind", _conversion(query, got))
    if cause == "missing-axes" and all(isinstance(shape._form, Box) for shape in case[:2]):
        axes = "x and y" if case.dimension == 2 else "x, y and z"
        return _CAUSES[cause]._replace(cure=f"Look for a gap at both ends, on each of {axes}.")
    if cause == "inside" and query == "cast" and isinstance(got, float) and got > 0:
        meant = "If you mean to give the exit distance, as a ray tracer does, this is no mistake."
        return _CAUSES[cause]._replace(cure=f"{_CAUSES[cause].cure} {meant}")
    if cause == "touching" and query in _TOUCHING_CURES:
        return _CAUSES[cause]._replace(cure=_TOUCHING_CURES[query])
    return _CAUSES[cause]
