"""Each command as a user runs it, start-up included, on an input and on ten times that input."""

import json
import subprocess
import sys
from itertools import islice

from benchmarks.timing import best_s, report
from benchmarks.windows import score_file, stage
from possibles.engine.tree import walk
from tests.support.terminal import POSSIBLES
from tests.support.trees import groove_and_fill, random_tree

MOST_GROWTH = 12  # "about ten times"
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print([status, time.perf_counter() - start, megabytes])
"""


def cost(*arguments):
    """The seconds and megabytes of the quicker of two runs."""
    command = [sys.executable, "-S", "-c", MEASURE, *POSSIBLES, *map(str, arguments)]
    status, seconds, megabytes = min(json.loads(subprocess.check_output(command)) for _ in range(2))
    assert status == 0, arguments
    return seconds, megabytes


def main():
    with stage() as (folder, _):
        for command in ("--help", "show", "sessions", "devices"):
            report(f"possibles {command}", "{:.2f} s, {:.0f} MB".format(*cost(command)))
        scores = {n: score_file(folder, n, random_tree(n, seed=9)) for n in (100_000, 1_000_000)}
        jobs = {
            "show, 100,000 motifs": lambda x: ["show", scores[100_000 * x]],
            "show --json, 100,000 motifs": lambda x: ["show", scores[100_000 * x], "--json"],
            "walk, 100,000 cells": lambda x: ["walk", "--cells", 100_000 * x],
            "render to WAV, 100 bars": lambda x: [
                "render",
                "--bars",
                100 * x,
                "-o",
                folder / f"{x}.wav",
                "--force",
            ],
            "render to MIDI, 150 bars": lambda x: [
                "render",
                "--bars",
                150 * x,
                "-o",
                folder / f"{x}.mid",
                "--force",
            ],
            "analyze, 200 s": lambda x: ["analyze", folder / f"{x}.wav", "--json"],
            "learn, 150 bars": lambda x: [
                "learn",
                folder / f"{x}.mid",
                "-o",
                folder / "learnt.json",
                "--force",
            ],
        }
        for name, arguments in jobs.items():
            (small_s, small_mb), (large_s, large_mb) = cost(*arguments(1)), cost(*arguments(10))
            figure = f"{small_s:.2f} s, {small_mb:.0f} MB; "
            figure += f"ten times that: {large_s:.2f} s, {large_mb:.0f} MB"
            report(name, figure, max(large_s / small_s, large_mb / small_mb) <= MOST_GROWTH)
    tree = groove_and_fill()
    walking_s = best_s(lambda: list(islice(walk(tree, 0.2), 100_000)), 3)
    report("walk() from Python, 100,000 cells", f"{walking_s * 1e3:.0f} ms")


if __name__ == "__main__":
    main()
