"""Seeded damage to valid files. For a longer search, set SANDBOX_DAMAGE_FACTOR to how many times as long."""

import copy
import json
import os
import random
import re
import traceback
import warnings

from sandbox import LimitError, SceneError

FACTOR = int(os.environ.get("SANDBOX_DAMAGE_FACTOR", "1"))
NUMBERS = [0, -1, 1, 2, 3, 255, 0.5, -0.5, 1e-300, 1e-9, 65536, 2**31, 2**32 - 1, 1e15, -1e15, 1e300, 10**20, 10**400]
NUMBERS += [float("nan"), float("inf")]
OTHERS = [None, True, "", "1,5", ".", "\ud800", "\0", "a" * 300, [], {}, [[]], [{}], [None], [0, 0], [0, 0, 0], ["a"]]
WORDS = [*map(str, NUMBERS), "", "x", "1,5", "null", "[]", "{}", '""', "true", "²", "\n", "\0", "-"]
EXTREMES = [b"\0\0\0\0", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\x80\x7f", b"\0\0\0\x01", b"\x01\0\0\0"]
_SPANS = [
    r"-?\d+\.?\d*",
    r"[\w.+-]+",
    r'(?<==")[^"]*',
    r' \w+="[^"]*"',
    r"<[^<>]*/>",
    r"\[[^][]*\]",
    r".*\n",
    r"(?s:.)",
]


def _places(value):
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(part, dict | list):
            yield from _places(part)


def _in_json(document, chance):
    """By whole values, so that the damage gets past the parser to our own checks."""
    places = list(_places(document))
    (owner, key), (other, other_key) = chance.choice(places), chance.choice(places)
    match chance.randrange(8):
        case 0:
            del owner[key]
        case 1:
            owner[key] = copy.deepcopy(other[other_key])
        case 2 if isinstance(owner, list):
            owner.append(owner[key])
        case 3 | 4:
            owner[key] = chance.choice(OTHERS)
        case _:
            owner[key] = chance.choice(NUMBERS)
    return json.dumps(document)


def _in_text(text, chance):
    spans = [found.span() for found in re.finditer(chance.choice(_SPANS), text)] or [(0, 0)]
    (start, end), other = chance.choice(spans), slice(*chance.choice(spans))
    return (
        text[:start] + chance.choice([chance.choice(WORDS)] * 4 + ["", text[start:end] * 2, text[other]]) + text[end:]
    )


def _in_bytes(data, chance):
    k = chance.randrange(len(data) + 1)
    head, byte = data[:k], chance.randbytes(1)
    return head + chance.choice(
        [b"", data[k + 1 :], *[byte + data[k + 1 :], chance.choice(EXTREMES) + data[k + 4 :]] * 3]
    )


def damaged(data, chance):
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return _in_bytes(data, chance)
    if not text or "\0" in text or chance.random() < 0.1:
        return _in_bytes(data, chance)
    lines = text.split("\n") if text.startswith('{"format": "collision-sandbox-trace"') else [text]
    k = chance.randrange(len(lines))
    try:
        lines[k] = _in_json(json.loads(lines[k]), chance) if chance.random() < 0.85 else _in_text(lines[k], chance)
    except (ValueError, TypeError, IndexError):  # it is no JSON, or no longer
        lines[k] = _in_text(lines[k], chance)
    return "\n".join(lines).encode()


def fault_in(read, path):
    """None if it opens, or is refused by name."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            read(path)
    except (SceneError, LimitError) as error:
        return None if str(error).startswith(str(path)) else f"no file is named in: {error}"
    except Exception as error:
        return "".join(traceback.format_exception(error, limit=-2))
    return None


def assert_survives(read, path, *linked, rounds=60):
    """Reads `path` after each damage to it or, if there are any, to one of the `linked` files."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        read(path)
    chance, faults = random.Random(FACTOR), {}
    for _ in range(rounds * FACTOR):
        data = clean = (target := chance.choice(linked or [path])).read_bytes()
        for _ in range(chance.choice([1, 1, 1, 2, 3])):
            data = damaged(data, chance)
        target.write_bytes(data)
        if fault := fault_in(read, path):
            faults.setdefault(re.sub(r"\d+", "", fault)[:200], f"{fault}\n{target.name}: {data[:3000]}")
        target.write_bytes(clean)
    assert not faults, "\n\n".join(faults.values())
