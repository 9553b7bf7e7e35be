"""A recorded shape with an impossible value."""

import json

from ..._scene.settings import Settings
from ..._timeline.frames import Footage
from .finding import Finding, Regression
from .picture import Mark, Outline, Tone
from .solids import solid_shape


class InvalidShape(Finding):
    kind, color = "invalid", 0x6FD3FF

    def picture(self, footage: Footage) -> list[Mark]:
        if not self.index:
            return []
        before = footage.frame(self.index - 1, self.shapes)
        item = before.items.get(self.shapes[0])
        if not (shape := item and solid_shape(item)):
            return []
        return [Outline(shape, Tone.FAULT, f"last valid, in frame {before.number}", dashed=True)]

    def regression(self, footage: Footage) -> Regression:
        """The scene holds the shape as it last was, if it ever was one."""
        [name] = self.shapes
        last = footage.frame(self.index - 1).items.get(name) if self.index else None
        recorded = json.dumps({"shapes": [footage.frame(self.index).invalid[name].raw]})
        lines = [
            f"assert list(scene) == {[name] if last else []!r}  # as it was a frame earlier",
            f"recorded = {recorded!r}  # YOURS",
            '(tmp_path / "recorded.json").write_text(recorded)',
            "with pytest.raises(ValueError):",
            '    Scene.load(tmp_path / "recorded.json")',
        ]
        return Regression([last] if last else [], Settings(), lines)
