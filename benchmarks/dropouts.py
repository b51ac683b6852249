"""Four busy layers at --latency 10, under 50 keys a second and forced garbage collection.

    python -m benchmarks.dropouts [SECONDS]

Every layer strikes a ten-second stereo sample on every sixteenth at 240 bpm, so that all sixteen
strips ring with as many hits as they can hold. Dropouts are counted twice: by PortAudio, and from a
recording of the sink, in which each one shifts all later hits off the grid.
"""

import random
import re
import sys
import time

import numpy as np
import soundfile

from benchmarks.timing import report
from benchmarks.windows import POSSIBLES_COLLECTING, drain, playing, press, repainted, stage
from possibles.engine.kit import load_voice
from possibles.engine.score import MAX_LAYERS, Layer, Score, Settings, Strip, write_score
from tests.support.components import RATE, onsets
from tests.support.trees import tree_of

KEYS = ["a", "p", "u", "left", "right", "up", "down", "]", "[", "ctrl+r", "J"]
CELLS_A_SECOND, SAMPLE_S = 16, 10


def long_strip(path, hz):
    """A tick, by which the recording is timed, and then a low hum."""
    time_s = np.arange(SAMPLE_S * RATE) / RATE
    tick = 0.9 * np.sin(2 * np.pi * 4000 * time_s) * np.exp(-time_s / 0.002)
    sides = [tick + 0.02 * np.sin(2 * np.pi * (hz + beat) * time_s) for beat in (0, 1)]
    soundfile.write(path, np.transpose(sides), RATE)
    assert load_voice("rim", path, RATE).table.shape[-1] > 0.99 * SAMPLE_S * RATE
    return Strip(voice="rim", sample=path, gain=0.25)  # which nothing chokes


def busy_score(folder):
    strips = [long_strip(folder / f"{n}.wav", 61 + 7.3 * n) for n in range(4 * MAX_LAYERS)]
    layers = tuple(Layer(f"busy {n}", tuple(strips[n::MAX_LAYERS])) for n in range(MAX_LAYERS))
    settings = Settings(bpm=240, cells_per_beat=4, cells_per_bar=16, layers=layers)
    score = Score([tree_of([0, 1, 2, 3] * 4) for _ in layers], settings)
    write_score(score, path := folder / "busy.json")
    return path


def counted_on(screen):
    found = re.search(r"([\d,]+) dropout", screen)
    return int(found[1].replace(",", "")) if found else 0


def main(seconds=60):
    rng = random.Random(1)
    with stage() as (folder, server):
        path, recording = busy_score(folder), server.record()
        with playing(path, "--latency", 10, command=POSSIBLES_COLLECTING) as window:
            start = time.monotonic()
            for number in range(1, 50 * seconds + 1):
                press(window, rng.choice(KEYS))
                drain(window, start + number / 50 - time.monotonic())
            screen = repainted(window)
            ticks = np.diff(recording.stop()[:, 0])
    hits = onsets(ticks, RATE, threshold=np.abs(ticks).max() / 4)
    assert len(hits) >= 0.9 * CELLS_A_SECOND * seconds, "the sink heard too little"
    shifts = int(np.sum(np.abs(np.diff(hits[1:]) - RATE / CELLS_A_SECOND) > 0.001 * RATE))
    latency = re.search(r"\d+ ms", screen)[0]
    figure = f"{counted_on(screen)} by PortAudio; {shifts} in {len(hits)} hits at the sink"
    report(f"dropouts in {seconds} s at {latency}", figure, not counted_on(screen) and not shifts)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
