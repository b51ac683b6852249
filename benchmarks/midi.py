"""When MIDI leaves the real app, under 50 keys a second on a 100,000-motif tree.

    python -m benchmarks.midi [SECONDS]

Each message is stamped as it is handed to RtMidi, which sends it on to a private JACK server. Its
time is taken in two ways. The audio clock's is what the machine reported for its cell. The ideal
grid's is one straight line through those reports, so that their own jitter counts too.
"""

import os
import select
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

import numpy as np

from possibles.engine.outputs.tap import follow, live_taps
from possibles.engine.score import Score, Settings, write_score
from tests.support.components import SoundServer, until
from tests.support.jack import Jack
from tests.support.terminal import Terminal
from tests.support.trees import random_tree

from .timing import report

KEYS, KEYS_A_SECOND = "jjljapokh][s", 50
CLOCKS_A_CELL = 12
STAMPING = """
import os, struct, sys, time
if "possibles.engine.children" in sys.orig_argv[-1]:
    import rtmidi

    class Stamping(rtmidi.MidiOut):
        stamps = bytearray()

        def send_message(self, message):
            self.stamps += struct.pack("2d", time.perf_counter(), message[0])
            super().send_message(message)
            if message[0] == 0xFC:
                with open(os.environ["STAMPS"], "wb") as file:
                    file.write(self.stamps)

    rtmidi.MidiOut = Stamping
"""


def perform(folder, seconds, env, *flags):
    """The cells that were played, each message's time and status, and the keys a second."""
    stamps = folder / "stamps"
    paths = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    env = env | {"PYTHONPATH": paths, "STAMPS": str(stamps)}
    with closing(Terminal(folder / "tree.json", "--midi-out=virtual:jack", *flags, env=env)) as app:
        app.wait_for("Not started")
        rings = follow(live_taps()[0])
        app.press("space")
        until(lambda: app.read() or rings.header["cells"], 120)
        cells, keys, start_s = [], 0, time.perf_counter()
        for key in cycle(KEYS):
            while (wait_s := start_s + keys / KEYS_A_SECOND - time.perf_counter()) > 0:
                if select.select([app.master], [], [], wait_s)[0]:
                    os.read(app.master, 1 << 16)
            app.type(key)
            keys += 1
            cells += rings.cells_after(len(cells))
            if keys >= seconds * KEYS_A_SECOND:
                break
        rate = keys / (time.perf_counter() - start_s)
        app.press("ctrl+q")
        app.wait_for_exit(60)
        cells += rings.cells_after(len(cells))
    return cells, np.fromfile(stamps).reshape(-1, 2), rate


def lateness_s(cells, stamps, starts_s, length_s):
    """Of every clock, note-on and note-off, if each cell began at its `starts_s`."""
    sounded = starts_s[[cell.layers[0].midi_note({}) is not None for cell in cells]]
    clocks = starts_s[:, None] + np.arange(CLOCKS_A_CELL) * length_s / CLOCKS_A_CELL
    late = []
    for status, due_s in ((0xF8, clocks.ravel()), (0x99, sounded), (0x89, sounded + length_s / 2)):
        # The last cell's are cut short by the exit.
        due_s = due_s[due_s < starts_s[-1]]
        sent_s = stamps[stamps[:, 1] == status, 0]
        if status == 0xF8 and len(sent_s) >= len(due_s):
            late.append(sent_s[: len(due_s)] - due_s)
        else:  # one that was left out counts as late by the distance to its neighbour
            nearest = np.searchsorted(sent_s, due_s - length_s / 2).clip(max=len(sent_s) - 1)
            late.append(sent_s[nearest] - due_s)
    return late


def judge(name, cells, stamps, keys_a_second):
    due_s, count = np.array([cell.due_s for cell in cells]), np.arange(len(cells))
    length_s, first_s = np.polyfit(count, due_s - due_s[0], 1)
    timings = {
        "the audio clock": lateness_s(cells, stamps, due_s, cells[0].length_s),
        "the ideal grid": lateness_s(
            cells, stamps, due_s[0] + first_s + count * length_s, length_s
        ),
    }
    report(f"{name}: load", f"{len(stamps):,} messages, {keys_a_second:.1f} keys a second")
    for against, late in timings.items():
        off_ms = np.abs(np.concatenate(late)) * 1e3
        share, (median, worst) = np.mean(off_ms <= 1), np.percentile(off_ms, [50, 100])
        figure = f"{share:.2%} (target 99%); median {median:.2f} ms, worst {worst:.1f} ms"
        report(f"{name}: within 1 ms of {against}", figure, share >= 0.99)
    first, *_, last = np.array_split(timings["the audio clock"][0], 10)
    drift_ms = (np.median(last) - np.median(first)) * 1e3
    figure = f"{drift_ms:+.3f} ms in {due_s[-1] - due_s[0]:.0f} s"
    report(f"{name}: drift from the audio clock", figure, abs(drift_ms) < 1)
    parts = (length_s / cells[0].length_s - 1) * 1e6
    report(f"{name}: that clock against the computer's", f"{parts:+.1f} parts in a million")


def main(seconds=60.0):
    with tempfile.TemporaryDirectory() as name, closing(Jack()) as jack:
        folder = Path(name)
        os.environ["POSSIBLES_HOME"] = str(folder / "home")
        (folder / "sitecustomize.py").write_text(STAMPING)
        write_score(Score(random_tree(100_000), Settings()), folder / "tree.json")
        with closing(SoundServer()) as server:
            env = jack.env | server.env
            judge("PulseAudio", *perform(folder, seconds, env, "--device=default"))
            judge("silent clock", *perform(folder, seconds, env, "--device=none"))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
