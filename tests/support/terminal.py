"""The real program on a real pty, with its screen kept by a terminal emulator."""

import os
import re
import select
import struct
import subprocess
import sys
import time

import pyte
import pytest

from .components import until

POSSIBLES = [sys.executable, "-P", "-m", "possibles"]
KEYS = {
    "space": " ",
    "enter": "\r",
    "tab": "\t",
    "escape": "\x1b",
    "backspace": "\x7f",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    **{f"f{5 + n}": f"\x1b[{code}~" for n, code in enumerate((15, 17, 18, 19, 20))},
    **{f"ctrl+{chr(96 + n)}": chr(n) for n in range(1, 27)},
}
UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>][0-9;]*u")
TAKE_THE_TERMINAL = """
import fcntl, os, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
os.execvp(sys.argv[1], sys.argv[1:])
"""


def run(*arguments, env=None, **options):
    """A command with no terminal, run to its end."""
    command, env = [*POSSIBLES, *map(str, arguments)], os.environ | (env or {})
    if env.get("PYTHONPATH") != (ours := os.environ.get("PYTHONPATH")) and ours:
        env["PYTHONPATH"] += os.pathsep + ours  # which may be what hides the speakers
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120} | options
    return subprocess.run(command, env=env, stdin=subprocess.DEVNULL, **options)


class Terminal:
    """With `controlling` off, hanging up sends the program no SIGHUP."""

    def __init__(self, *arguments, size=(80, 24), env=None, command=POSSIBLES, controlling=True):
        pytest.importorskip("termios", reason="needs a POSIX terminal")
        self.screen = pyte.Screen(*size)
        self.received = bytearray()
        self._stream = pyte.ByteStream(self.screen)
        self.master, self.slave = os.openpty()
        self.resize(*size)
        env = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | (env or {})
        launcher = [sys.executable, "-S", "-c", TAKE_THE_TERMINAL] * controlling
        self.process = subprocess.Popen(
            [*launcher, *command, *map(str, arguments)],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
            env={name: value for name, value in env.items() if name not in ("COLUMNS", "LINES")},
            start_new_session=True,
        )

    def resize(self, columns, lines):
        import fcntl
        import termios

        self.screen.resize(lines, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def read(self, seconds=0.0):
        """Take in what the program writes for that long."""
        end = time.monotonic() + seconds
        while select.select([self.master], [], [], max(end - time.monotonic(), 0))[0]:
            data = os.read(self.master, 1 << 16)
            self.received += data
            self._stream.feed(UNKNOWN_TO_PYTE.sub(b"", data))
            if time.monotonic() > end + 1:
                break

    @property
    def text(self):
        self.read()
        return "\n".join(line.rstrip() for line in self.screen.display)

    def wait_for(self, text, timeout_s=60):
        until(lambda: text in self.text, timeout_s, lambda: f"no {text!r} in\n{self.text}")

    def press(self, keys, gap_s=0.03):
        """Keys are characters or names, with spaces between."""
        for key in keys.split():
            self.type(KEYS.get(key, key))
            self.read(gap_s)

    def type(self, text):
        os.write(self.master, text if isinstance(text, bytes) else text.encode())

    def wait_for_exit(self, timeout_s=20):
        until(lambda: self.read() or self.process.poll() is not None, timeout_s, lambda: self.text)
        self.read()
        return self.process.returncode

    def hang_up(self):
        os.close(self.master)
        self.master = None

    def close(self):
        if self.master is not None:
            self.hang_up()
        os.close(self.slave)
        try:
            self.process.wait(5)
        finally:
            self.process.kill()
            self.process.wait()
