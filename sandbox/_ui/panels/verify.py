"""The outcome of `sandbox verify --show`: the live verdict, the failures, and what the map's colours mean."""

from imgui_bundle import imgui

from ..._analysis.verify.disagreements import Wrong, moving_side
from ..._editor.model.editor import Editor
from ..._editor.model.live_check import LiveCheck
from ..._editor.overlay.live_check import MAP_COLORS, verdict_of
from ..._editor.view.palette import DIM_TEXT, GOOD, TEXT, WARNING, WRONG
from ..widgets import fitted, list_row, packed, paint_text, paragraph, pt, section

_MEANINGS = {
    Wrong.FALSE_HIT: "yours says yes, and ours no",
    Wrong.FALSE_MISS: "yours says no, and ours yes",
    Wrong.OTHERWISE: "yours has another value, or raises",
}


def _failures(editor: Editor, check: LiveCheck) -> None:
    assert check.outcome
    failures = check.outcome.failures
    for index, failure in enumerate(failures):
        clicked, area = list_row(index, chosen=index == check.chosen)
        paint_text(area.x + pt(4), area.y + pt(2), fitted(f"{index + 1}. {failure.title}", area.width - pt(8)))
        if clicked:
            with editor.reporting():
                check.show_failure(index)
    for label, words in failures[check.chosen].advice:
        paragraph(f"{label.capitalize()}: {words}", TEXT if label == "cure" else DIM_TEXT)


def _legend(check: LiveCheck, side: str) -> None:
    point = "the origin" if check.options.query == "cast" else "the middle"
    plane = ", in the plane that a drag moves it in" * (check.options.dimension == 3)
    paragraph(f'Where {point} of "{side}" is on a colour{plane}:', DIM_TEXT)
    for kind, meaning in _MEANINGS.items():
        x, y = imgui.get_cursor_screen_pos()
        canvas = imgui.get_window_draw_list()
        canvas.add_rect_filled((x, y + pt(3)), (x + pt(11), y + pt(14)), packed(MAP_COLORS[kind]))
        imgui.set_cursor_screen_pos((x + pt(18), y))
        paragraph(meaning)


def verify_pane(editor: Editor, check: LiveCheck) -> None:
    if check.problem:
        for line in check.problem.split("\n"):
            paragraph(line, WARNING)
    elif check.outcome is None:
        paragraph("Running again...", DIM_TEXT)
    else:
        paragraph(check.outcome.summary, WRONG if check.outcome.failures else GOOD)
        if check.outcome.failures:
            _failures(editor, check)
        if section("As the shapes are now"):
            paragraph(*verdict_of(check))
            if (case := check.case) and (side := moving_side(case)):
                _legend(check, side)
    paragraph("It runs again when your file is saved, or your program is built.", DIM_TEXT)
