"""From a key written to the pty to the first byte of its paint, against Textual's stock Tree.

Ours is playing through PortAudio and autosaving. The figure is the median, which the few paints
that the trace makes by itself do not move.
"""

import sys
import time
from contextlib import closing
from itertools import cycle, islice
from statistics import median

from benchmarks.timing import compare, report
from benchmarks.windows import drain, playing, press, score_file, stage, until_written
from tests.support.terminal import Terminal
from tests.support.trees import groove_and_fill, random_tree

STOCK = [sys.executable, "-m", "benchmarks.stock_tree"]
KEYS = {"moving": "jjkk", "bias": "][", "weighting": "p", "writing": "dfdsg"}
SIZES = 15, 2500, 100_000
MOST_S = {"moving": 0.005, "weighting": 0.005, "varying": 0.1}


def key_to_paint_s(window, keys, presses):
    times = []
    for key in islice(cycle(keys), presses):
        drain(window, 0.083 + (times[-1] if times else presses > 1))
        start = time.perf_counter()
        press(window, key)
        until_written(window)
        times.append(time.perf_counter() - start)
    return median(times)


def session(window, presses):
    key_to_paint_s(window, "j", 2)
    return {act: key_to_paint_s(window, keys, presses) for act, keys in KEYS.items()}


def varying_s(window):
    """Put the whole tree under one cell, and vary that, which copies it all."""
    times = {}
    for key in ["home", "n", "a", *["home", "j", "y", "s", "u"] * 5]:
        drain(window, 0.3)
        times.setdefault(key, []).append(key_to_paint_s(window, [key], 1))
    return median(times["s"])


def main():
    with stage() as (folder, _):
        for motifs in SIZES:
            tree = groove_and_fill() if motifs == 15 else random_tree(motifs, seed=motifs)
            path = score_file(folder, motifs, tree)
            with playing(path) as window:
                ours = session(window, 40)
                if motifs == SIZES[-1]:
                    ours["varying"] = varying_s(window)
            with closing(Terminal(path, command=STOCK)) as window:
                window.wait_for("root", 300)
                stock = session(window, 40 if motifs < 10_000 else 8)
                window.process.kill()
            for act in KEYS:
                compare(f"key to paint, {act}, {motifs:,} motifs", ours[act], "Tree", stock[act], 1)
        for act, most_s in MOST_S.items():
            figure = f"{ours[act] * 1e3:.1f} ms (target {most_s * 1e3:g})"
            report(f"key to paint, {act}, {motifs:,} motifs", figure, ours[act] <= most_s)


if __name__ == "__main__":
    main()
