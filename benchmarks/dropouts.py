"""A minute at --latency 10, under 50 keys a second and forced garbage collection.

Dropouts are counted twice: by PortAudio, and from a recording of the sink, in which each one
shifts all later kicks off the grid.
"""

import random
import re
import time

import numpy as np

from benchmarks.timing import report
from benchmarks.windows import (
    POSSIBLES_COLLECTING,
    drain,
    playing,
    press,
    repainted,
    score_file,
    stage,
)
from tests.support.components import RATE, onsets
from tests.support.trees import tree_of

SECONDS = 60
KEYS = ["a", "p", "u", "left", "right", "up", "down", "]", "[", "ctrl+r"]


def counted_on(screen):
    found = re.search(r"([\d,]+) dropout", screen)
    return int(found[1].replace(",", "")) if found else 0


def main():
    rng = random.Random(1)
    with stage() as (folder, server):
        path, recording = score_file(folder, "kicks", tree_of([0] * 12)), server.record()
        with playing(path, "--latency", 10, command=POSSIBLES_COLLECTING) as window:
            start = time.monotonic()
            for number in range(1, 50 * SECONDS + 1):
                press(window, rng.choice(KEYS))
                drain(window, start + number / 50 - time.monotonic())
            screen = repainted(window)
            hits = onsets(recording.stop(), RATE, threshold=0.3)
    assert len(hits) >= 4 * SECONDS, "the sink heard too little"
    shifts = int(np.sum(np.abs(np.diff(hits[1:]) - RATE / 4) > 0.001 * RATE))
    latency = re.search(r"\d+ ms", screen)[0]
    figure = f"{counted_on(screen)} by PortAudio; {shifts} in {len(hits)} hits at the sink"
    report(f"dropouts in {SECONDS} s at {latency}", figure, not counted_on(screen) and not shifts)


if __name__ == "__main__":
    main()
