"""Presses keys by their place, with the modifiers that a person with that keyboard would hold."""

import subprocess

from tests.support.desktop import wait_for

# Writes down each command instead of running it.
LOGGING = """
import sys
from sandbox._app.cli import main
from sandbox._editor import commands
commands.run = lambda workspace, name: print(name, file=open(sys.argv[1], "a"), flush=True)
main([])
"""
SHIFT, CTRL, ALT_GR, KEYPAD_5, NUM_LOCK = 50, 37, 92, 84, 77  # X11's key codes
IN_ORDER = ["zoom in", "zoom in", "zoom out", "finer grid", "coarser grid", "step", "step back"]
IN_ORDER += ["front", "orthographic", "corner", "undo", "masks"]
KEYS = {  # + = - [ ] . , 1 5 0 Ctrl+Z M
    "us": f"{SHIFT}+21 21 20 34 35 60 59 10 14 19 {CTRL}+52 58",
    "de": f"35 {SHIFT}+19 61 {ALT_GR}+17 {ALT_GR}+18 60 59 10 14 19 {CTRL}+29 58",
    "fr": f"{SHIFT}+21 21 15 {ALT_GR}+14 {ALT_GR}+20 {SHIFT}+59 58 {SHIFT}+10 {SHIFT}+14 {SHIFT}+19 {CTRL}+25 47",
    "ru": f"{SHIFT}+21 21 20 34 35 60 59 10 14 19 {CTRL}+52 58",
}


def test_each_sign_and_digit_runs_its_command_once_in_each_layout(desktop, launch, tmp_path):
    def ran():
        return [name for name in log.read_text().splitlines() if name != "2d"]

    (log := tmp_path / "commands").touch()
    window = launch("-c", LOGGING, log)
    window.until("key F2", log.read_text)
    for layout, keys in KEYS.items():
        subprocess.run(["setxkbmap", layout], env=desktop, check=True)
        log.write_text("")
        window.do(f"key {keys} {KEYPAD_5} {NUM_LOCK} {KEYPAD_5} {NUM_LOCK} F3")
        wait_for(lambda: "3d" in ran())
        assert ran() == [*IN_ORDER, "orthographic", "orthographic", "3d"], layout
