"""One line of a trace as JSON, however the game's language printed it."""

import re
from typing import Any

from ..._limits import SceneError
from ..text import loose_json

# As C, C++, C#, Go, Lua, Python and Rust print them.
_PRINTED = re.compile(
    rf"{loose_json.STRING}|(?<![\w.])(?:(?P<nan>[+-]?(?:nan(?:\(\w*\))?|1\.#(?:ind|[qs]nan)\d*))"
    r"|(?P<sign>[+-]?)(?:inf(?:inity)?|∞|1\.#inf\d*)|(?P<truth>true|false))(?!\w)",
    re.IGNORECASE,
)


def _as_json(match: re.Match[str]) -> str:
    if match["sign"] is not None:
        return match["sign"].strip("+") + "Infinity"
    return "NaN" if match["nan"] else match["truth"].lower() if match["truth"] else match[0]


def parse_line(line: str, line_number: int) -> Any:
    try:
        return loose_json.parse(line, line_number)
    except SceneError:
        return loose_json.parse(_PRINTED.sub(_as_json, line), line_number)
