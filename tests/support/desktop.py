"""The real window under Xvfb, driven by xdotool."""

import subprocess
import sys
import time


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never got there"
        time.sleep(0.05)
    return result


class Window:
    def __init__(self, desktop, arguments, scale=1, left=0):
        self._desktop, self._scale, self._left = desktop, scale, left
        self._others = set(self._windows())
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.app = subprocess.Popen([sys.executable, *arguments], env=desktop, text=True, **pipes)
        self.wait_until_open()

    def wait_until_open(self):
        [self._id] = wait_for(lambda: set(self._windows()) - self._others)
        size = f"{1024 * self._scale} {640 * self._scale}"
        self.xdotool(f"windowmove {self._id} {self._left} 0 windowsize {self._id} {size}")

    def quit(self):
        """For a program that goes on after its editor."""
        self.until("key ctrl+q", lambda: self._id not in self._windows())

    def _windows(self):
        return self.xdotool("search --onlyvisible --name Collision.Sandbox").split()

    def xdotool(self, words):
        command = ["xdotool", *words.split()]
        return subprocess.run(command, env=self._desktop, capture_output=True, text=True).stdout.strip()

    @property
    def title(self):
        return self.xdotool(f"getwindowname {self._id}").removesuffix(" - Collision Sandbox")

    def do(self, words):
        point = f"mousemove --window {self._id} {340 * self._scale} {300 * self._scale}"
        self.xdotool(f"windowfocus {self._id} {point} sleep 0.3 {words}")

    def until(self, words, condition):
        """Input that comes before the first frame is not ours yet."""
        wait_for(lambda: self.do(f"{words} sleep 1") or condition())

    def place_a_ball(self):
        self.until("key s click 1", lambda: self.title.endswith("*"))

    def kill(self):
        self.app.kill()
        errors = self.app.communicate()[1]
        wait_for(lambda: self._id not in self._windows())
        return errors
