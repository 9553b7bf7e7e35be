"""Labelled fields for exact values. A refused value stays in its field, in red, with the reason under it."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from imgui_bundle import imgui

from .._editor.model.editor import Editor
from .._editor.tools.arithmetic import typed_number
from .._editor.view.palette import AXIS_COLORS, DIM_TEXT, WRONG, Color
from .._geometry.shapes.box import BoundingBox
from .._geometry.shapes.rectangle import Rectangle
from .._scene.store import Change
from .._text import exact, printable
from .theme import REFUSED
from .widgets import colored, fitted, paint_text, paragraph, pt, room, text, tooltip, width_of

Changes = Sequence[Change]
_LABEL_WIDTH = 72  # points


class Form:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self._subject: Hashable = None
        self._typed: dict[str, str] = {}
        self._refused: dict[str, tuple[str, int]] = {}  # the reason, and the scene's revision then
        self._scrubbed_from = 0.0

    def begin(self, about: Hashable) -> None:
        """Drops what was typed when the form's subject changes."""
        if about != self._subject:
            self._subject, self._typed, self._refused = about, {}, {}

    def label(self, title: str, hint: str = "") -> None:
        start = imgui.get_cursor_pos_x()
        imgui.align_text_to_frame_padding()
        text(title, DIM_TEXT)
        if hint:
            tooltip(hint)
        imgui.same_line(start + pt(_LABEL_WIDTH))

    def field(self, key: str, current: str, accept: Callable[[str], object], width: float = -1, lines: int = 1) -> None:
        """`accept` gets the text when the field is left, and raises ValueError to refuse it."""
        if key in self._refused and self._refused[key][1] != self.editor.store.revision:  # the scene has changed since
            self._forget(key)
        shown = self._typed.get(key, "\n".join(map(printable, current.split("\n") if lines > 1 else [current])))
        imgui.set_next_item_width(width)
        colors: dict[str, Color] = dict.fromkeys(
            ("frame_bg", "frame_bg_hovered") if key in self._refused else (), REFUSED
        )
        space = imgui.calc_item_width() - pt(10)
        # The field always holds every digit. Until it is entered, a long value is painted over it, cut short.
        cut = lines == 1 and width_of(shown) > space and imgui.internal.get_active_id() != imgui.get_id(f"##{key}")
        with colored(**colors, **({"text": (0, 0, 0, 0)} if cut else {})):
            if lines > 1:
                size = (width, imgui.get_text_line_height() * lines + pt(6))
                changed, typed = imgui.input_text_multiline(
                    f"##{key}", shown, size, imgui.InputTextFlags_.word_wrap.value
                )
            else:
                changed, typed = imgui.input_text(f"##{key}", shown, imgui.InputTextFlags_.auto_select_all.value)
        if changed:
            self._typed[key] = typed
        if cut:
            corner = imgui.get_item_rect_min()
            paint_text(corner.x + pt(7), corner.y + pt(3), fitted(shown, space))
            tooltip(shown)
        if imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.escape):
            self._forget(key)
        elif imgui.is_item_deactivated() and key in self._typed:
            try:
                accept(self._typed[key])
                self._forget(key)
            except (ValueError, TypeError) as error:
                self._refused[key] = str(error), self.editor.store.revision

    @property
    def refusing(self) -> bool:
        return bool(self._refused)

    def _forget(self, key: str) -> None:
        self._typed.pop(key, None)
        self._refused.pop(key, None)

    def reasons(self, prefix: str) -> None:
        for key, (reason, _) in self._refused.items():
            if key.partition("/")[0] == prefix:
                paragraph(reason, WRONG)

    def text_row(
        self, title: str, current: str, accept: Callable[[str], object], hint: str = "", lines: int = 1
    ) -> None:
        self.label(title, hint)
        self.field(title, current, accept, lines=lines)
        self.reasons(title)

    def numbers(
        self, title: str, values: Sequence[float], change: Callable[[Any], Changes], step: float, letters: str = "xyz"
    ) -> None:
        """A field for each value. Dragging the letter before one changes it by `step` a point."""
        self.label(title)
        share = (room() + pt(4)) / len(values)
        for k, value in enumerate(values):

            def changed_to(number: float, k: int = k) -> Changes:
                return change(tuple(number if j == k else other for j, other in enumerate(values)))

            def accept(typed: str, changed_to: Callable[[float], Changes] = changed_to) -> None:
                self.editor.edit(f"Set {title.lower()}", changed_to(typed_number(title.lower(), typed)))

            if k:
                imgui.same_line(spacing=pt(4))
            self._scrubber(f"{title}/{k}", letters[k], value, step, changed_to)
            imgui.same_line(spacing=0)
            self.field(f"{title}/{k}", exact(value), accept, share - pt(16))
        self.reasons(title)

    def box(self, box: Rectangle | BoundingBox, change: Callable[[Any], Changes], step: float) -> None:
        """The two rows of a rectangle or a box. `change` gets the new shape."""
        if isinstance(box, Rectangle):
            self.numbers(
                "Position", (box.x, box.y), lambda v: change(Rectangle(v[0], v[1], box.width, box.height)), step
            )
            self.numbers("Size", (box.width, box.height), lambda v: change(Rectangle(box.x, box.y, *v)), step, "wh")
        else:
            self.numbers("Min", box.min, lambda v: change(BoundingBox(v, box.max)), step)
            self.numbers("Max", box.max, lambda v: change(BoundingBox(box.min, v)), step)

    def _scrubber(self, key: str, letter: str, value: float, step: float, change: Callable[[float], Changes]) -> None:
        corner = imgui.get_cursor_screen_pos()
        imgui.invisible_button(f"##scrub {key}", (pt(12), imgui.get_frame_height()))
        color = AXIS_COLORS["xyz".index(letter)] if letter in "xyz" else DIM_TEXT
        with colored(text=color):
            imgui.get_window_draw_list().add_text(
                (corner.x, corner.y + pt(3)), imgui.get_color_u32(imgui.Col_.text), letter
            )
        if imgui.is_item_hovered() or imgui.is_item_active():
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        if imgui.is_item_activated():
            self._scrubbed_from = value
        dragged = round(imgui.get_mouse_drag_delta().x / pt(1))
        self.live(
            imgui.is_item_active(),
            f"Set {key.partition('/')[0].lower()}",
            lambda: change(self._scrubbed_from + dragged * step),
        )

    def live(self, changed: bool, label: str, changes: Callable[[], Changes]) -> None:
        """For the widget just drawn: previews while it is held, and makes one undo step when it is let go."""
        if imgui.is_item_active() and imgui.is_key_pressed(imgui.Key.escape):
            self.editor.cancel()
            imgui.internal.clear_active_id()
            return
        if changed:
            try:
                self.editor.preview(changes())
            except ValueError:  # dragged past what is allowed: the last good value stays
                return
        if imgui.is_item_deactivated():
            self.editor.commit(label)

    def choice(self, title: str, options: dict[str, Any], current: Any, change: Callable[[Any], Changes]) -> None:
        self.label(title)
        imgui.set_next_item_width(-1)
        values = list(options.values())
        picked, index = imgui.combo(f"##{title}", values.index(current), list(options))
        if picked:
            with self.editor.reporting():
                self.editor.edit(f"Set {title.lower()}", change(values[index]))
