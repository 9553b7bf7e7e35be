"""The scene's own fields, and its expectations."""

from dataclasses import replace

from imgui_bundle import imgui

from ..._editor import actions
from ..._editor.palette import DIM_TEXT, GOOD, WRONG
from ..._editor.workspace import Workspace
from ..._scene.settings import Expectation
from ..form import Form
from ..theme import icon
from ..widgets import fitted, list_row, paint_text, paragraph, pt, text, tooltip, visible_rows, width_of

_RULES = {"a hit in 3D, not in 2D": None, "always a hit": True, "never a hit": False}


def scene_pane(workspace: Workspace, form: Form) -> None:
    editor = workspace.editor
    settings = editor.store.settings
    form.begin(editor.store)
    form.text_row("Title", settings.title, lambda typed: editor.edit("Set title", [replace(settings, title=typed)]))
    form.text_row(
        "About",
        settings.description,
        lambda typed: editor.edit("Describe", [replace(settings, description=typed)]),
        lines=4,
    )
    form.choice("Touching", _RULES, settings.touching, lambda rule: [replace(editor.store.settings, touching=rule)])
    imgui.separator()
    text("Expectations")
    if not settings.expect:
        paragraph("Select a pair and press P. `sandbox check` then fails if its verdict changes.", DIM_TEXT)
    for k in visible_rows(len(settings.expect)):
        _expectation_row(workspace, k, settings.expect[k])


def _expectation_row(workspace: Workspace, key: int, wish: Expectation) -> None:
    editor = workspace.editor
    met, reason = workspace.focus.verdict_on(wish)
    clicked, area = list_row(key)
    tooltip(reason)
    note = "hit" if wish.hit else "no hit"
    paint_text(area.x + pt(2), area.y, icon("check" if met else "triangle_exclamation"), GOOD if met else WRONG)
    paint_text(area.x + pt(24), area.y, fitted(f"{wish.a}  ·  {wish.b}", area.width - pt(100)))
    paint_text(area.x + area.width - pt(28) - width_of(note), area.y, note, DIM_TEXT)
    imgui.same_line(area.width - pt(18))
    if imgui.invisible_button(f"unpin {key}", (pt(18), area.height)):
        actions.unpin(editor, wish)
    elif clicked:
        editor.select([editor.store.named(name).id for name in (wish.a, wish.b)])
    tooltip("Remove this expectation")
    paint_text(area.x + area.width - pt(14), area.y, icon("xmark"), DIM_TEXT)
