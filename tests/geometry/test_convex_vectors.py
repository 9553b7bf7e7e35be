import json
from collections import defaultdict
from pathlib import Path

import pytest

import sandbox
from sandbox import Ray, explain
from tests.support.shapes import shape_of

GROUPS = defaultdict(list)
for line in (Path(__file__).parents[1] / "data/convex.jsonl").read_text().splitlines():
    case = json.loads(line)
    GROUPS[case["a"]["type"], case.get("b", {"type": "ray"})["type"]].append(case)


@pytest.mark.parametrize("types", [types for types in GROUPS if types[1] != "ray"], ids="-".join)
def test_pairs(types):
    for case in GROUPS[types]:
        a, b = shape_of(case["a"]), shape_of(case["b"])
        why = explain(a, b)
        assert (why.state, a.contains(b)) == (case["state"], case["contains"]), case
        assert a.intersects(b, touching=True) == (case["state"] != "apart"), case
        assert a.distance(b) == pytest.approx(case["distance"], abs=1e-12), case
        if case["depth"] is None:
            with pytest.raises(TypeError, match="concave"):
                a.penetration(b)
        elif push := a.penetration(b):
            assert push.depth == pytest.approx(case["depth"], abs=1e-12), case
            assert a.translated([part * (push.depth + 1e-9) for part in push.normal]).distance(b) > 0, case
        else:
            assert case["depth"] == 0, case


@pytest.mark.parametrize("types", [types for types in GROUPS if types[1] == "ray"], ids="-".join)
def test_rays(types):
    for case in GROUPS[types]:
        ray, shape = Ray(**case["ray"]), shape_of(case["a"])
        hit, many = ray.cast(shape), sandbox.RayArray([ray.origin] * 2, [case["ray"]["direction"]] * 2).cast(shape)
        assert (hit and hit.distance) == pytest.approx(case["distance"], abs=1e-9), case
        assert explain(ray, shape).hit == (hit is not None) == (many.index[1] == 0), case
        assert hit is None or (many.distance[1], tuple(many.point[1]), tuple(many.normal[1])) == hit, case
