"""What every benchmark shares: timing, and one line of output for each figure."""

import json
import subprocess
import sys
import time

MOST_GROWTH = 12  # for ten times the input to cost "about ten times" as much
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print([status, time.perf_counter() - start, megabytes])
"""


def best_s(work, repeats=5):
    """The shortest of several runs, which is the one least disturbed by the rest of the machine."""
    return min(_once_s(work) for _ in range(repeats))


def _once_s(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cost(*command, repeats=1):
    """The seconds and megabytes of a whole command, in the quickest of its runs."""
    measuring = [sys.executable, "-S", "-c", MEASURE, *map(str, command)]
    runs = [json.loads(subprocess.check_output(measuring)) for _ in range(repeats)]
    assert not any(status for status, _, _ in runs), command
    return min(runs)[1:]


def in_turns_s(ours, peer, repeats):
    """The best time of each, taken so that a busy spell of the machine falls on both."""
    pairs = [(_once_s(ours), _once_s(peer)) for _ in range(repeats)]
    return tuple(map(min, zip(*pairs, strict=True)))


def running(*command):
    """A whole command, as work to time."""
    return lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True)


def report(name, figure, met=None):
    """Print a figure and, where it has a target, whether the target was met."""
    verdict = {None: "", True: "met", False: "MISSED"}[None if met is None else bool(met)]
    print(f"{name:<58} {figure:<62} {verdict}".rstrip(), flush=True)


def compare(name, ours_s, peer, peer_s, at_least=None):
    """Print our time beside a peer's, and whether we are `at_least` that many times as fast."""
    ratio = peer_s / ours_s
    figure = f"{ours_s * 1e3:.1f} ms; {peer} {peer_s * 1e3:.1f} ms; {ratio:.2f}x"
    if at_least is None:
        report(name, figure)
    else:
        report(name, f"{figure} (target {at_least}x)", ratio >= at_least)
