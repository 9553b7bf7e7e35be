"""What each cause means, and its cure."""

from typing import NamedTuple


class Cause(NamedTuple):
    fault: str  # follows "The function"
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
        "loses a clear case to float32, whose steps are coarse among large numbers",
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
    "raises": Cause("raises, or returns something of the wrong kind", ""),
    "unsigned": Cause(
        "gives depths that have no sign, so from one side it pushes the wrong way",
        "Give the move a direction: negate it where a's centre comes before b's along its axis.",
    ),
    "swapped": Cause("answers for b against a", "Exchange a and b. For a push-out, that reverses the move."),
    "shared-size": Cause(
        "takes the size of the shared part for the depth, which is too little where one spans the other",
        "On each axis, take the shorter of the two ways out: b's high side minus a's low side, "
        "and b's low side minus a's high side.",
    ),
    "same-center": Cause(
        "fails where the centres are the same, or level on the axis of the move",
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
        "ignores a rotation", "Turn the corners, or take the other shape into the turned one's frame."
    ),
    "rotation-sign": Cause(
        "turns a shape the wrong way",
        "Negate the angle. Corners are turned by the rotation, and a point goes into the shape's frame by its inverse.",
    ),
    "radians": Cause("takes degrees for radians", "Multiply the rotation by pi / 180 before sin and cos."),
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
}

_TOUCHING_CURES = {
    "contains": "A shape contains what touches it from inside: compare with <=, not <.",
    "cast": "A ray hits what it grazes, runs along or starts on: let equal values count as a hit.",
    "sweep": "Sliding along, grazing or leaving is no impact. Moving in from a touch is one at 0, and arriving at the "
    "very end is one at 1. Look at each < and <=.",
}


def describe(cause: str, query: str) -> Cause:
    if cause == "touching" and query in _TOUCHING_CURES:
        return _CAUSES[cause]._replace(cure=_TOUCHING_CURES[query])
    return _CAUSES[cause]
