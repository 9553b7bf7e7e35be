"""The `sandbox` command: its arguments, its errors and its exit status."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version

from .._formats.bundled import DEFAULT_SCENE
from .._text import quoted, suggestion
from . import subcommands
from .graphics import GraphicsError
from .subcommands import BAD_INPUT, NO_GRAPHICS, complain

_OVERVIEW = """\
See why two shapes collide, or why a click misses.

  sandbox [FILE]                 open the editor on a scene, trace, image, model or pick case
  sandbox check FILE...          test a scene's expectations, or find what went wrong in a trace
  sandbox explain SCENE A B      say why two items do or do not hit
  sandbox pick CASE              find what is wrong with a picking ray
  sandbox render FILE -o OUT.png draw a picture, or with .gif the motion; needs no display
  sandbox scenes                 list the bundled scenes; their names work as files
  sandbox doctor                 report on OpenGL and the display
"""
_EXAMPLES = """\
examples:
  sandbox ship.png
  sandbox --follow trace.jsonl
  sandbox check levels/*.json trace.jsonl
  sandbox explain circle-rectangle near block
  sandbox render welcome -o welcome.png --size 1920x1080

exit status: 0 fine, 1 a failed expectation, a finding or a wrong ray, 2 bad input, 3 no display or OpenGL
"""


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([1-9]\d{0,8})[xX×]([1-9]\d{0,8})", text.strip())):
        raise argparse.ArgumentTypeError(f"must be like 1280x720, not {text!r}")
    return int(match[1]), int(match[2])


def _editor_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "sandbox", description=_OVERVIEW, epilog=_EXAMPLES, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", metavar="FILE", nargs="?", default=DEFAULT_SCENE, help="default: %(default)s")
    parser.add_argument("--follow", action="store_true", help="show a trace live, as the game writes it")
    parser.add_argument("--version", action="version", version=f"collision-sandbox {version('collision-sandbox')}")
    parser.set_defaults(run=subcommands.edit)
    return parser


def _subcommand_parsers() -> dict[str, argparse.ArgumentParser]:
    parsers = {}

    def add(name: str, example: str, *, json: bool = False) -> argparse.ArgumentParser:
        run = getattr(subcommands, name)
        parsers[name] = argparse.ArgumentParser(
            f"sandbox {name}", description=run.__doc__, epilog=f"example: {example}"
        )
        parsers[name].set_defaults(run=run)
        if json:
            parsers[name].add_argument("--json", action="store_true", help="print one line of JSON for each file")
        return parsers[name]

    scene = "a scene or a trace, or the name of a bundled scene"
    add("check", "sandbox check level.json", json=True).add_argument("files", metavar="FILE", nargs="+", help=scene)
    explain = add("explain", "sandbox explain level.json player wall", json=True)
    explain.add_argument("file", metavar="SCENE", help=scene)
    explain.add_argument("a", metavar="A", help="the name of an item")
    explain.add_argument("b", metavar="B", help="the name of another")
    explain.add_argument("--frame", metavar="N", type=int, help="of a trace, or of the scene as it plays")
    add("pick", "sandbox pick click.json", json=True).add_argument(
        "file", metavar="CASE", help="a pick case, or a scene with a frozen click"
    )
    render = add("render", "sandbox render tunnelling -o step.png --frame 9")
    render.add_argument("file", metavar="FILE", help="a scene, trace, image, model or pick case")
    render.add_argument("-o", "--output", metavar="OUT.png", required=True, help="a .png or a .gif")
    render.add_argument("--frame", metavar="N", type=int, help="of a trace or a played scene; a GIF ends on it")
    render.add_argument("--size", metavar="WxH", type=_size, default=(1280, 720), help="default: 1280x720")
    add("scenes", "sandbox scenes")
    add("doctor", "sandbox doctor")
    return parsers


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name or a ² must not crash a console that lacks it
            stream.reconfigure(errors="backslashreplace")
    parsers = _subcommand_parsers()
    named = bool(words) and words[0] in parsers
    mistyped = not named and len(words) > 1 and not any(word.startswith("-") for word in words[:2])
    if mistyped:
        complain(f"unknown command {quoted(words[0])} (the editor takes one file){suggestion(words[0], parsers)}")
        return BAD_INPUT
    arguments = parsers[words[0]].parse_intermixed_args(words[1:]) if named else _editor_parser().parse_args(words)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `sandbox check big.json | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except GraphicsError as error:
        complain(*str(error).split("\n"))
        return NO_GRAPHICS
    except OSError as error:
        complain(f"{error.filename}: cannot be written: {error.strerror}" if error.filename else str(error))
        return BAD_INPUT
    except ValueError as error:
        complain(str(error))
        return BAD_INPUT
    except MemoryError:
        complain("out of memory. Millions of contacts need gigabytes: spread the shapes out, or set masks.")
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130
