"""From the command to the first paint, against a bare Textual app, and to the first sound."""

import sys
import tempfile
import time
from contextlib import closing
from statistics import median

from benchmarks.timing import report
from benchmarks.windows import drain, press, stage, until_written
from tests.support.terminal import Terminal

BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("bare quit")
Bare().run()
"""
RUNS = 7


def first_paint_s(**options):
    start = time.perf_counter()
    with closing(Terminal(controlling=False, **options)) as window:
        until_written(window, b" quit")
        elapsed_s = time.perf_counter() - start
        press(window, "ctrl+q")
        window.wait_for_exit()
    return elapsed_s


def first_run(folder):
    """An environment in which nothing has been saved or compiled."""
    home = tempfile.mkdtemp(dir=folder)
    return {"POSSIBLES_HOME": home, "XDG_CACHE_HOME": home, "HOME": home}


def first_sound_s(server, env):
    """With Space pressed as soon as there is a screen."""
    recording, start = server.record(), time.perf_counter()
    with closing(Terminal(env=env)) as window:
        until_written(window, b" quit")
        press(window, "space")
        while not recording.samples().any():
            drain(window, 0.02)
        elapsed_s = time.perf_counter() - start
    recording.stop()
    return elapsed_s


def main():
    with stage() as (folder, server):
        first_sound_s(server, {})  # leaves the bytecode that an installer would
        cold_s = first_sound_s(server, first_run(folder))
        report("command to sound, the very first start", f"{cold_s:.1f} s (target 5)", cold_s <= 5)
        warm_s = median(first_sound_s(server, {}) for _ in range(RUNS))
        report("command to sound, later starts", f"{warm_s:.2f} s (target 0.5)", warm_s <= 0.5)
        bare = {"command": [sys.executable, "-c", BARE]}
        runs = [(first_paint_s(**bare), first_paint_s()) for _ in range(RUNS)]
        bare_s, later_s = map(median, zip(*runs, strict=True))
        first_s = first_paint_s(env=first_run(folder))  # last: it leaves a compiler at work
        for name, ours_s in (("later runs", later_s), ("the first run", first_s)):
            figure = f"{ours_s * 1e3:.0f} ms; bare Textual {bare_s * 1e3:.0f} ms"
            ratio = ours_s / bare_s
            report(
                f"first paint, {name}", f"{figure}; {ratio:.2f} times (at most 1.7)", ratio <= 1.7
            )


if __name__ == "__main__":
    main()
