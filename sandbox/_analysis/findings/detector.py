"""Searches footage a clip at a time, and holds only the frames that the rules still look at."""

from ..._timeline.clip import Clip
from ..._timeline.frames import Footage
from .finding import Finding
from .kinds import KINDS
from .log import Log
from .scenery import Scenery
from .window import AHEAD, BEHIND, Window

BATCH_SHAPES = 50_000  # that are searched at once where no window waits
SLICE_SHAPES = 2000  # that are read in some milliseconds
_MOST_FRAMES = 8192  # in one clip
_MOST_HELD = 1_000_000  # shapes in the frames behind and ahead; of a larger crowd, fewer frames are held


class Detector:
    """The last frames are judged by what there is, and judged again when more have come."""

    def __init__(self) -> None:
        self.seen = 0  # frames
        self.warnings: list[str] = []
        self.log = Log(self._number_of)
        self._clip: Clip | None = None
        self._scenery: Scenery | None = None
        self._settled = 0  # the frames before this have had their last judgement
        self._judged = 0  # and those before this have had one
        self._crowd = SLICE_SHAPES  # shapes a frame

    @property
    def findings(self) -> list[Finding]:
        return self.log.findings

    @property
    def notes(self) -> list[Finding]:
        """What may well be meant."""
        return self.log.notes

    def _number_of(self, index: int) -> int:
        assert self._clip
        return self._clip.numbers[index - self._clip.start]

    def advance(self, footage: Footage, stop: int, shapes: int = SLICE_SHAPES) -> None:
        """Searches on towards frame `stop`, over about so many shapes.

        If frame `seen` cannot be read, raises ValueError.
        """
        if self.seen >= stop:
            return
        clip = footage.clip(self.seen, min(self.seen + min(max(shapes // self._crowd, 1), _MOST_FRAMES), stop))
        self._crowd = max((len(clip.places) + len(clip.answers)) // len(clip.numbers), 1)
        if self._clip is None or self._clip.still is not clip.still or self._clip.stop != clip.start:
            self._start_afresh(clip)
        else:
            self._clip = self._clip.followed_by(clip)
        self.seen = clip.stop
        share = min(_MOST_HELD / (self._crowd * (BEHIND + AHEAD)), 1)
        ahead, behind = max(int(AHEAD * share), 2), max(int(BEHIND * share), 4)
        if self.seen == stop or self.seen - self._settled >= ahead + behind // 2:
            self._judge(self.seen if self.seen == stop else self.seen - ahead)
            self._settled = max(self.seen - ahead, self._settled)
            self._clip = self._clip and self._clip.since(self._settled - behind)

    def skip(self) -> None:
        """Passes over a frame that cannot be read."""
        self._judge(self.seen)
        self.seen += 1

    def _start_afresh(self, clip: Clip) -> None:
        if self._clip:
            self._judge(self._clip.stop)
        if self._scenery is None or self._scenery.store is not clip.still:
            self._scenery = Scenery(clip.still)
            self.log.start_run()
        self._clip, self._settled, self._judged = clip, clip.start, clip.start

    def _judge(self, stop: int) -> None:
        if not self._clip or not self._scenery or self._judged >= min(stop, self._clip.stop):
            return
        window = Window(self._clip, self._scenery, self._settled, stop)
        if not self.warnings and not window.follows[1:].all():
            index = self._clip.start + 1 + int(window.follows[1:].argmin())
            gap = f"frame {window.number(index)} follows frame {window.number(index - 1)}"
            self.warnings = [f"{gap}: no shape is followed across such a gap"]
        self.log.reopen(self._settled)
        for kind in KINDS:
            kind.search(window, self.log)
        self._judged = stop
        self.log.publish(self._clip.start)
