"""The real program on a pty, in a home of its own, timed without a terminal emulator's cost."""

import os
import select
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from unittest import mock

from possibles.engine.score import Score, Settings, write_score
from possibles.engine.score.gallery import EXAMPLES
from tests.support.components import SoundServer
from tests.support.terminal import KEYS, Terminal

# The instrument, beside a thread that collects all garbage as often as it can get the GIL.
COLLECTING = """
import gc, threading, time
from possibles.cli import main
def collect():
    while True:
        gc.collect()
        time.sleep(0.02)
threading.Thread(target=collect, daemon=True).start()
main()
"""
POSSIBLES_COLLECTING = [sys.executable, "-P", "-c", COLLECTING]


@contextmanager
def stage():
    """A scratch folder and a sound server, which every program started inside will use."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(SoundServer()) as server,
        mock.patch.dict(os.environ, server.env | {"POSSIBLES_HOME": folder}),
    ):
        yield Path(folder), server


def example(name):
    return next(each.path for each in EXAMPLES if each.name == name)


def score_file(folder, name, tree, **settings):
    write_score(Score(tree, Settings(**settings)), path := folder / f"{name}.json")
    return path


@contextmanager
def playing(*arguments, **options):
    with closing(Terminal(*arguments, **options)) as window:
        window.wait_for("Sound: default")
        window.press("space")
        window.wait_for("The machine is walking")
        yield window


def press(window, key):
    window.type(KEYS.get(key, key))


def drain(window, seconds):
    """Throw away what the program writes for that long."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        if select.select([window.master], [], [], left)[0]:
            os.read(window.master, 1 << 16)


def until_written(window, text=b""):
    """Wait for the program's next output or, if given, for output that has `text`."""
    seen = os.read(window.master, 1 << 16)
    while text not in seen:
        seen = seen[-len(text) :] + os.read(window.master, 1 << 16)


def repainted(window):
    """The screen's text, after output has been thrown away."""
    for size in ((100, 30), (80, 24)):
        window.resize(*size)
        window.read(1)
    return window.text
