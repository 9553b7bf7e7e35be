"""How often the findings are right on the generated games: `python -m tests.support.rates FIRST_SEED COUNT`."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from sandbox import check
from tests.support.games import CORRECT, FAULTY, generate


def is_right(game, findings):
    """A faulty game must get its kind, for its shape. A correct one must get nothing."""
    if not game.kinds:
        return not findings
    return any(finding.kind in game.kinds and finding.shapes[0] == game.shape for finding in findings)


def outcomes(names, seeds, folder):
    for name in names:
        for seed in seeds:
            game = generate(name, seed)
            (path := folder / "game.jsonl").write_text(game.text)
            yield name, seed, game, check(path).findings


def main(first, count):
    right, total, mixed = Counter(), Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        for name, seed, game, findings in outcomes([*FAULTY, *CORRECT], range(first, first + count), Path(folder)):
            for row in (name.split("-")[0], "all faulty") if game.kinds else ("correct",):
                total[row] += 1
                right[row] += is_right(game, findings)
            mixed += bool(game.kinds) and any(finding.kind not in game.kinds for finding in findings)
            if not is_right(game, findings):
                print(f"{name}, seed {seed}: {[(finding.kind, finding.frame) for finding in findings[:3]]}")
    print("\n| Games | Count | Right |\n| --- | --- | --- |")
    for row in sorted(total):
        print(f"| {row} | {total[row]:,} | {right[row] / total[row]:.1%} |")
    print(f"\n{mixed:,} faulty games also got a finding of another kind.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
