"""Makes a small scene and a pytest file of a pair or a finding. Users' text enters the code through `repr` alone."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..._files import write_atomically
from ..._formats.scene.writer import write_scene
from ..._geometry.mask import Pixels
from ..._geometry.shapes.ray import Ray
from ..._scene.item import ALL_LAYERS, Item
from ..._scene.settings import Expectation, Settings, Switches
from ..._scene.store import Store
from ..._timeline.frames import STEP, Footage
from ..findings.detector import Finding
from ..findings.mismatch import geometry_says
from ..findings.tunnel import solid_form, tunnel_between
from .python_code import literal

_TEMPLATE = '''"""Holds the right answer. To test your own collision code, call it on the lines marked YOURS."""

from pathlib import Path

{imports}

SCENE = Path(__file__).with_suffix(".json")  # `sandbox` opens it
{note}

def test_{stem}({fixtures}):
    scene = Scene.load(SCENE)
{body}
'''


class Export(NamedTuple):
    scene: Store
    stem: str  # of a file's name and a function's
    code: str

    def write(self, path: Path) -> None:
        """The scene goes beside the test, under the same name."""
        if (scene_path := path.with_suffix(".json")).exists() and not path.exists():
            raise ValueError(f"{scene_path} exists already, and the test's scene would replace it: choose another name")
        write_scene(self.scene, scene_path)
        write_atomically(path, self.code.encode("utf-8", "backslashreplace"))


def _export(kind: str, names: Sequence[str], scene: Store, note: str, body: list[str]) -> Export:
    stem = re.sub("[^a-z0-9]+", "_", " ".join([kind, *(name[:24] for name in names)]).lower()).strip("_")
    imports = "import pytest\n" * any("pytest." in line for line in body) + "from sandbox import Scene"
    fixtures = "tmp_path" if kind == "invalid" else ""
    note = f"FINDING = {note!r}\n" if note else ""
    lines = "\n".join(f"    {line}" for line in body)
    return Export(scene, stem, _TEMPLATE.format(imports=imports, note=note, stem=stem, fixtures=fixtures, body=lines))


def _scene_of(items: Sequence[Item], settings: Settings) -> Store:
    """Layers are left behind: the test is of the geometry."""
    bare = [replace(item, id=k, layer=1, mask=ALL_LAYERS, hidden=False) for k, item in enumerate(items)]
    return Store(bare, settings)


def _pair_lines(a: Item, b: Item, touching: bool | None) -> list[str]:
    hit = geometry_says(a, b, touching)
    lines = [f"a, b = scene[{a.name!r}], scene[{b.name!r}]"]
    if isinstance(a.body, Ray):
        reach = f", max_distance={literal(a.length)}" if a.length < float("inf") else ""
        return [*lines, f"assert (a.cast(b{reach}) is not None) is {hit}  # YOURS"]
    rule = "" if touching is None else f", touching={touching}"
    return [*lines, f"assert a.intersects(b{rule}) is {hit}  # YOURS"]


def _is_smooth(item: Item) -> bool:
    return solid_form(item) is not None and not isinstance(item.shape._form, Pixels)


def export_pair(a: Item, b: Item, touching: bool | None, finding: Finding | None = None) -> Export:
    a, b = (b, a) if isinstance(b.body, Ray) else (a, b)
    lines, note = _pair_lines(a, b, touching), finding.message if finding else ""
    first: Any = a.shape
    if _is_smooth(a) and _is_smooth(b) and (push := first.penetration(b.shape)):
        lines += [
            "normal, depth = a.penetration(b)  # YOURS",
            f"assert normal == pytest.approx({literal(push.normal)})",
            f"assert depth == pytest.approx({literal(push.depth)})",
        ]
    expectation = Expectation(a.name, b.name, geometry_says(a, b, touching))
    scene = _scene_of((a, b), Settings(description=note, touching=touching, expect=(expectation,)))
    return _export(finding.kind if finding else "pair", (a.name, b.name), scene, note, lines)


def _export_tunnel(footage: Footage, finding: Finding) -> Export:
    """The scene is the frame before, with the velocities that replay the step."""
    before, after = footage.frame(finding.index - 1), footage.frame(finding.index)
    if (tunnel := tunnel_between(before, after, finding.shapes)) is None:
        raise ValueError("the trace has changed since this tunnel was found")
    motion, touching = tunnel.motion, after.still.settings.touching
    a, b = (replace(path.before, velocity=tuple(part / STEP for part in path.motion)) for path in (tunnel.a, tunnel.b))
    lines = [*_pair_lines(a, b, touching), f"motion = {literal(motion)}"]
    # Pixels have no sweep, so their bounds stand in.
    swept = ["a", "b"] if _is_smooth(a) and _is_smooth(b) else ["a.bounds", "b.bounds"]
    shapes: list[Any] = [a.shape, b.shape]
    shapes = shapes if swept[0] == "a" else [shape.bounds for shape in shapes]
    lines += [
        f"impact = {swept[0]}.sweep(motion, {swept[1]})  # YOURS",
        f"assert impact.time == pytest.approx({literal(shapes[0].sweep(motion, shapes[1]).time)})",
    ]
    settings = Settings(description=finding.message, touching=touching, switches=Switches(sweep=False))
    scene = _scene_of((a, b), replace(settings, expect=(Expectation(a.name, b.name, False),)))
    return _export("tunnel", finding.shapes, scene, finding.message, lines)


def _export_invalid(footage: Footage, finding: Finding) -> Export:
    """The scene holds the shape as it last was, if it ever was one."""
    [name] = finding.shapes
    last = footage.frame(finding.index - 1).items.get(name) if finding.index else None
    recorded = json.dumps({"shapes": [footage.frame(finding.index).invalid[name].raw]})
    lines = [
        f"assert list(scene) == {[name] if last else []!r}  # as it was a frame earlier",
        f"recorded = {recorded!r}  # YOURS",
        '(tmp_path / "recorded.json").write_text(recorded)',
        "with pytest.raises(ValueError):",
        '    Scene.load(tmp_path / "recorded.json")',
    ]
    scene = _scene_of([last] if last else [], Settings(description=finding.message))
    return _export("invalid", finding.shapes, scene, finding.message, lines)


def export_finding(footage: Footage, finding: Finding) -> Export:
    if finding.kind == "tunnel":
        return _export_tunnel(footage, finding)
    if finding.kind == "invalid":
        return _export_invalid(footage, finding)
    frame = footage.frame(finding.index)
    pair: list[Any] = [frame.find(name) for name in finding.shapes]
    return export_pair(pair[0], pair[1], frame.still.settings.touching, finding)
