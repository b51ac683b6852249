"""From a key written to the pty to the first byte of its paint, against Textual's stock Tree.

Ours is playing through PortAudio and autosaving. The figure is the median, which the few paints
that the trace makes by itself do not move.
"""

import sys
import time
from contextlib import closing
from itertools import cycle, islice
from statistics import median

from benchmarks.timing import compare
from benchmarks.windows import drain, playing, press, score_file, stage, until_written
from tests.support.terminal import Terminal
from tests.support.trees import groove_and_fill, random_tree

STOCK = [sys.executable, "-m", "benchmarks.stock_tree"]
KEYS = {"moving": "jjkk", "bias": "][", "weighting": "p", "writing": "dfdsg"}
TARGETS = {15: 1, 2500: None, 100_000: 50}


def key_to_paint_s(window, keys, presses):
    times = []
    for key in islice(cycle(keys), presses):
        drain(window, 0.083 + (times[-1] if times else 1))
        start = time.perf_counter()
        press(window, key)
        until_written(window)
        times.append(time.perf_counter() - start)
    return median(times)


def session(window, presses):
    for key in "jj":
        key_to_paint_s(window, key, 1)
    return {act: key_to_paint_s(window, keys, presses) for act, keys in KEYS.items()}


def main():
    with stage() as (folder, _):
        for motifs, target in TARGETS.items():
            tree = groove_and_fill() if motifs == 15 else random_tree(motifs, seed=motifs)
            path = score_file(folder, motifs, tree)
            with playing(path) as window:
                ours = session(window, 40)
            with closing(Terminal(path, command=STOCK)) as window:
                window.wait_for("root", 300)
                stock = session(window, 40 if motifs < 10_000 else 8)
                window.process.kill()
            for act in KEYS:
                compare(
                    f"key to paint, {act}, {motifs:,} motifs", ours[act], "Tree", stock[act], target
                )


if __name__ == "__main__":
    main()
