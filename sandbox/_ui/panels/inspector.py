"""The selection's exact values."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from imgui_bundle import imgui

from ..._analysis.explain.pairs import bit_list
from ..._editor.model.editor import power_of_two
from ..._editor.tools import actions
from ..._editor.view.palette import DIM_TEXT, SHAPE_FILL, WARNING, rgb
from ..._editor.workspace import Workspace
from ..._formats.text import fields
from ..._geometry.shapes.box import BoundingBox
from ..._geometry.shapes.circle import Circle
from ..._geometry.shapes.ray import Ray
from ..._geometry.shapes.rectangle import Rectangle
from ..._geometry.shapes.sphere import BoundingSphere
from ..._geometry.shapes.sprite import COLLIDERS, Sprite
from ..._scene.item import CONTROLS, RESPONSES, Item, MissingFile
from ..._scene.model import Model
from ..._scene.rows import NO_COLOR, Rows
from ..._scene.store import put
from ..._text import brief, counted, exact
from ..._timeline.play import CONTROL_SPEEDS
from ..backend import Backend
from ..form import Changes, Form
from ..theme import icon
from ..widgets import flat_button, paragraph, pt, read_only, room, section, text, tooltip
from .frame_chooser import frame_chooser

_QUICK_BITS = 8


class Inspector:
    def __init__(self, workspace: Workspace, backend: Backend) -> None:
        self._workspace, self._editor = workspace, workspace.editor
        self._form = Form(workspace.editor)
        self._backend = backend
        self._moved = False  # the last item; the section on motion opens for one that does

    def draw(self) -> None:
        editor, form = self._editor, self._form
        if not len(editor.selection):
            return
        form.begin((editor.store, editor.selection.tobytes()))
        imgui.push_id(str(editor.selection[0]))  # a field being typed in must not carry over to another item
        if item := editor.only_selected():
            with read_only(editor.playback is not None):
                form.text_row("Name", item.name, lambda name: actions.rename(editor, item, name))
                self._body(item)
            if not editor.document.read_only:
                self._motion(item)
        else:
            text(f"{counted(len(editor.selection), 'item')} selected", DIM_TEXT)
        if editor.playback is None and section("Colour and layers", opened=False):
            rows = editor.selected_rows()
            self._color(rows)
            self._bits(rows, "layer", "The layers that it is on")
            self._bits(
                rows, "mask", "The layers that it meets. A pair is tested when each is on a layer of the other's mask."
            )
        imgui.pop_id()

    def _body(self, item: Item) -> None:
        form, body, view = self._form, item.body, self._editor.cameras.views[item.dimension]
        size = view.point_size(view.focus)
        step = power_of_two(size * 2) if item.dimension == 3 else power_of_two(max(size, 1))

        def making(build: Callable[[Any], Any]) -> Callable[[Any], Changes]:
            return lambda value: [put(replace(item, body=build(value)))]

        if isinstance(body, Rectangle | BoundingBox):
            form.box(body, making(lambda box: box), step)
        elif isinstance(body, Circle | BoundingSphere):
            form.numbers("Centre", body.center, making(lambda v: type(body)(v, body.radius)), step)
            form.numbers("Radius", (body.radius,), making(lambda v: type(body)(body.center, v[0])), step, "r")
        elif isinstance(body, Ray):
            form.numbers("Origin", body.origin, making(lambda v: Ray(v, body._raw_direction)), step)
            form.numbers(
                "Direction",
                body._raw_direction,
                making(lambda v: Ray(body.origin, v)),
                power_of_two(math.hypot(*body._raw_direction) / 64),
            )
            shown = exact(item.length) if item.length < math.inf else ""
            form.text_row("Length", shown, lambda typed: self._set_length(item, typed), "Empty for a ray with no end")
        elif isinstance(body, Sprite):
            self._sprite(body, lambda name: making(lambda value: body._replace(**{name: value})), step)
        elif isinstance(body, Model):
            self._model(body, lambda name: making(lambda value: replace(body, **{name: value})), step)
        elif isinstance(body, MissingFile):
            paragraph(body.problem, WARNING)
            if imgui.button("Find the file..."):
                self._workspace.files.find(body)

    def _motion(self, item: Item) -> None:
        def setting(name: str) -> Callable[[Any], Changes]:
            return lambda value: [put(replace(item, **{name: value}))]

        form, moves = self._form, bool(item.velocity) or item.control != "none"
        if moves != self._moved:
            self._moved = moves
            imgui.set_next_item_open(moves)
        if not section("Motion", opened=False):
            return
        velocity, title = item.velocity or (0.0,) * item.dimension, "Velocity"
        if item.control != "none":
            velocity, title = item.velocity or (CONTROL_SPEEDS[item.dimension],) * item.dimension, "Speed"
        with read_only(self._editor.playback is not None):
            form.numbers(title, velocity, setting("velocity"), 1 if item.dimension == 2 else 1 / 16)
            form.choice("Response", {name: name for name in RESPONSES}, item.response, setting("response"))
            form.choice("Control", {name: name for name in CONTROLS}, item.control, setting("control"))

    def _set_length(self, item: Item, typed: str) -> None:
        length = math.inf if typed.strip().lower() in ("", "inf") else fields.number("length", typed)
        self._editor.edit("Set length", [put(replace(item, length=length))])

    def _sprite(self, sprite: Sprite, setting: Callable[[str], Callable[[Any], Changes]], step: float) -> None:
        form = self._form
        form.numbers("Position", sprite.position, setting("position"), step)
        form.choice("Collider", {name: name for name in COLLIDERS}, sprite.collider, setting("collider"))
        if sprite.collider == "pixels":
            form.label("Threshold", "A pixel is solid where its alpha is above this. pygame's default is 127.")
            imgui.set_next_item_width(-1)
            moved, threshold = imgui.slider_int("##threshold", sprite.threshold, 0, 255, "alpha > %d")
            form.live(moved, "Set threshold", lambda: setting("threshold")(threshold))
        else:
            form.label("Shrink", "Scales the hitbox about its centre, to forgive near misses")
            imgui.set_next_item_width(-1)
            moved, shrink = imgui.slider_float("##shrink", sprite.shrink, 0, 1, "%.2f")
            form.live(moved, "Set shrink", lambda: setting("shrink")(round(shrink, 6)))
        if section("Transform and frame", opened=False):
            form.numbers("Origin", sprite.origin, setting("origin"), 1)
            form.numbers("Scale", sprite.scale, setting("scale"), 1 / 64)
            form.numbers("Rotation", (sprite.rotation,), lambda v: setting("rotation")(v[0]), 1, "°")
            source = sprite._resampler.source
            form.numbers("Source", source[:2], lambda v: setting("source")((*v, *source[2:])), 1)
            form.numbers("Frame size", source[2:], lambda v: setting("source")((*source[:2], *v)), 1, "wh")
            if (frame := frame_chooser(self._backend, sprite)) is not None:
                with self._editor.reporting():
                    self._editor.edit("Choose frame", setting("source")(frame or None))

    def _model(self, model: Model, setting: Callable[[str], Callable[[Any], Changes]], step: float) -> None:
        form = self._form
        form.numbers("Position", model.position, setting("position"), step)
        form.numbers("Rotation", model.rotation, setting("rotation"), 1)
        form.numbers("Scale", model.scale, setting("scale"), 1 / 64)
        volumes = {"box": math.prod(model.box.size), "sphere": 4 / 3 * math.pi * model.sphere.radius**3}
        for k, (name, volume) in enumerate(volumes.items()):
            form.label("" if k else "Collider")
            note = ", the tighter" if volume < max(volumes.values()) else ""
            if imgui.radio_button(f"{name}: volume {brief(volume)}{note}###{name}", model.collider == name):
                with self._editor.reporting():
                    self._editor.edit("Set collider", setting("collider")(name))

    def _color(self, rows: Rows) -> None:
        editor, code = self._editor, int(rows.color[0])
        self._form.label("Colour")
        flags = imgui.ColorEditFlags_.no_inputs.value | imgui.ColorEditFlags_.no_options.value
        moved, picked = imgui.color_edit3("##colour", list((SHAPE_FILL if code == NO_COLOR else rgb(code))[:3]), flags)
        chosen = int.from_bytes(bytes(round(part * 255) for part in picked))
        self._form.live(moved, "Set colour", lambda: [actions.with_column(rows, "color", chosen)])
        imgui.same_line()

        def accept(typed: str) -> None:
            color = replace(rows.item(0), color="#" + typed.strip().removeprefix("#") if typed.strip() else None).color
            editor.edit("Set colour", [actions.with_column(rows, "color", int(color[1:], 16) if color else NO_COLOR)])

        self._form.field("Colour", "" if code == NO_COLOR else f"#{code:06x}", accept, room() - pt(30))
        imgui.same_line()
        if flat_button(icon("xmark"), color=DIM_TEXT):
            accept("")
        tooltip("The default colour")
        self._form.reasons("Colour")

    def _bits(self, rows: Rows, column: str, hint: str) -> None:
        form, bits, title = self._form, int(getattr(rows, column)[0]), column.capitalize()

        def accept(typed: str) -> None:
            typed = typed.strip().lower().replace("all", "~0")
            number = fields.whole(column, typed.removeprefix("~"))
            given: Any = {column: ~number if typed.startswith("~") else number}
            value = getattr(replace(rows.item(0), **given), column)
            self._editor.edit(f"Set {column}", [actions.with_column(rows, column, np.uint64(value))])

        form.label(title, hint)
        for bit in range(_QUICK_BITS):
            imgui.push_style_var(imgui.StyleVar_.frame_padding, (0, pt(3)))
            if flat_button(f"{bit}##{column}", chosen=bool(bits >> bit & 1), width=pt(17)):
                accept(str(bits ^ 1 << bit))
            imgui.pop_style_var()
            tooltip(f"Bit {bit}, worth {1 << bit}")
            imgui.same_line(spacing=pt(2))
        signed = bits - 2**64 if bits >= 2**63 else bits
        form.field(title, "all" if signed == -1 else f"~{~signed}" if signed < 0 else str(signed), accept)
        tooltip(bit_list(bits))
        form.reasons(title)
        if (getattr(rows, column) != getattr(rows, column)[0]).any():
            text("They differ; this is the first one's.", DIM_TEXT)
