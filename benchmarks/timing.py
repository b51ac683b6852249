"""What every benchmark shares: timing, and one line of output for each figure."""

import time


def best_s(work, repeats=5):
    """The shortest of several runs, which is the one least disturbed by the rest of the machine."""
    return min(_once_s(work) for _ in range(repeats))


def _once_s(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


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
