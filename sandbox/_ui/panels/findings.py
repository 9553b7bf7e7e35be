"""What the search has found in the timeline's frames. A click jumps to one."""

from imgui_bundle import imgui

from ..._editor.model.playback import Playback
from ..._editor.view.palette import DIM_TEXT, GOOD, WARNING, rgb
from ..._editor.workspace import Workspace
from ..._text import counted
from ..widgets import (
    command_button,
    fitted,
    list_row,
    paint_text,
    pane,
    paragraph,
    pt,
    text,
    visible_rows,
    width_of,
)
from .why import why_pane

_LISTED = 5  # rows, before the list scrolls


def _summary(playback: Playback) -> None:
    found, seen = len(playback.detector.findings), playback.detector.seen
    if not playback.searchable and not playback.problem:
        paragraph(playback.footage.search_refusal, DIM_TEXT)
    elif seen + 30 < len(playback.footage) and playback.searching:
        text(f"Searching, {seen / len(playback.footage):.0%} done: {counted(found, 'finding')}", DIM_TEXT)
    elif found:
        text(f"{counted(found, 'finding')} in {counted(seen, 'frame')}", DIM_TEXT)
    else:
        paragraph(f"No finding in {counted(seen, 'frame')}.", GOOD if seen else DIM_TEXT)
    for warning in [*filter(None, [playback.problem]), *playback.warnings[:3]]:
        paragraph(warning, WARNING)


def findings_pane(workspace: Workspace) -> None:
    editor, controls = workspace.editor, workspace.controls
    if (playback := editor.playback) is None:
        paragraph("Play the scene, or open a trace of your own game, to have its frames searched.", DIM_TEXT)
        return
    _summary(playback)
    findings = playback.detector.findings
    if not findings:
        return
    with pane("findings", min(len(findings), _LISTED) * imgui.get_text_line_height_with_spacing()):
        for k in visible_rows(len(findings)):
            finding = findings[k]
            clicked, area = list_row(k, chosen=finding is controls.finding)
            frame = f"frame {finding.frame:,}"
            paint_text(area.x + pt(2), area.y, finding.kind, rgb(finding.color))
            names = fitted("  ·  ".join(finding.shapes), area.width - width_of(frame) - pt(82))
            paint_text(area.x + pt(70), area.y, names)
            paint_text(area.x + area.width - width_of(frame) - pt(4), area.y, frame, DIM_TEXT)
            if clicked:
                with editor.reporting():
                    controls.jump_to(finding)
    imgui.separator()
    if (chosen := controls.finding) is None:
        paragraph("Click one to go to its frame and see why.", DIM_TEXT)
        return
    paragraph(chosen.message + (f" It lasts {chosen.frames:,} frames." if chosen.frames > 1 else ""))
    command_button(workspace, "export test", flat=False)
    if len(chosen.shapes) > 1:
        why_pane(workspace, buttons=False)
