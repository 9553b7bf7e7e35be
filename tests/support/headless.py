"""Runs Python in a process that has no display."""

import os
import subprocess
import sys


def headless(*arguments, **environment):
    kept = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=kept | environment)
