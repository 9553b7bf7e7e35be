"""Pick cases, as files of their own and as a scene's frozen camera."""

from typing import Any

from .._geometry.answers import Vector
from .._geometry.shapes.ray import Ray
from .._scene.pick_case import PickCase
from .scene.item_json import whole_as_int
from .text.fields import Fields, Warnings, as_is, at, matrix, positive, vector


def _size(field: str, value: Any) -> Vector:
    return tuple(positive(field, part) for part in vector(2)(field, value))


def read_case_fields(fields: Fields, notes: Warnings) -> PickCase:
    view, projection = fields.required("view", matrix), fields.required("projection", matrix)
    window = fields.required("window", _size)
    framebuffer = fields.optional("framebuffer", _size) or window
    viewport = fields.optional("viewport", vector(4)) or (0.0, 0.0, *framebuffer)
    click, options = fields.required("click", vector(2)), fields.given(depth_range=vector(2))
    if (raw_ray := fields.optional("ray", as_is)) is not None:
        with at("ray"):
            ray = Fields(raw_ray)
            origin, direction = ray.required("origin", vector(3)), ray.required("direction", vector(3))
            Ray(origin, direction)
            ray.rest("ray", notes)
        options |= {"user_origin": origin, "user_direction": direction}
    case = PickCase(view, projection, window, framebuffer, viewport, click, **options)
    case.ray()  # a singular matrix is refused here, with the file's name
    return case


def is_pick_case(document: Any) -> bool:
    keys = {key.strip().lower() for key in document} if isinstance(document, dict) else set()
    return "shapes" not in keys and bool(keys & {"projection", "click"})


def case_of(document: Any) -> tuple[PickCase, list[str]]:
    fields, notes = Fields(document), Warnings()
    case = read_case_fields(fields, notes)
    fields.rest("", notes)
    return case, list(notes.lines.values())


def case_json(case: PickCase) -> dict[str, Any]:
    names = ("view", "projection", "window", "framebuffer", "viewport", "click", "depth_range")
    result = {name: whole_as_int(getattr(case, name)) for name in names}
    if case.user_origin:
        result["ray"] = {"origin": whole_as_int(case.user_origin), "direction": whole_as_int(case.user_direction)}
    return result
