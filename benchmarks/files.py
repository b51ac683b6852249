"""Opening and saving scores, and what an autosave costs the thread that takes the keys."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from possibles.engine.score import Score, read_score, write_score
from possibles.engine.sessions import Session, list_sessions
from possibles.engine.tree import ROOT
from possibles.tui.running import SWITCH_S
from tests.support.trees import random_tree

from .timing import MOST_GROWTH, best_s, compare, report

SIZES = (1_000, 100_000, 1_000_000)


def open_and_save(score, path):
    """Seconds a motif for each. The peer only turns text into dictionaries and back."""
    motifs = len(score.tree)
    save_s = best_s(lambda: write_score(score, path), 3)
    open_s = best_s(lambda: read_score(path), 3)
    loads_s = best_s(lambda: json.loads(path.read_bytes()), 3)
    nested = json.loads(path.read_bytes())
    dumps_s = best_s(lambda: json.dumps(nested), 3)
    compare(f"open {motifs:,} motifs, with checks", open_s, "json.loads alone", loads_s)
    compare(f"save {motifs:,} motifs, to disk", save_s, "json.dumps alone", dumps_s)
    return {"open": open_s / motifs, "save": save_s / motifs}


def longest_stall_s(is_done):
    """The longest that a thread asking for 1 ms of sleep is kept waiting."""
    longest_s, last_s = 0.0, time.perf_counter()
    while not is_done():
        time.sleep(0.001)
        now_s = time.perf_counter()
        longest_s, last_s = max(longest_s, now_s - last_s), now_s
    return longest_s


def autosave(score):
    motifs, lags_s, busy_lags_s, stalls_s = len(score.tree), [], [], []
    with Session.adopt(score, "benchmark") as session:
        node = score.tree.children(ROOT)[0]
        for _ in range(5):
            score.tree.bump(node)
            start_s = time.perf_counter()
            stalls_s.append(longest_stall_s(lambda: session.saved))
            lags_s.append(time.perf_counter() - start_s)
            score.tree.bump(node)
            start_s = time.perf_counter()
            while not session.saved:  # as a screen that never stops drawing would
                pass
            busy_lags_s.append(time.perf_counter() - start_s)
        end_s = time.perf_counter() + sum(lags_s)
        idle_s = longest_stall_s(lambda: time.perf_counter() > end_s)
        remember_s = best_s(lambda: session.remember("cut"), 3)
    for name, lag_s in (("idle", max(lags_s)), ("busy", max(busy_lags_s))):
        met = lag_s < 1 if motifs <= 100_000 else None
        report(f"change to disk, {motifs:,} motifs, {name} screen", f"{lag_s * 1e3:.0f} ms", met)
    stalls = f"{max(stalls_s) * 1e3:.1f} ms; with no save {idle_s * 1e3:.1f} ms"
    report(f"longest stall during a save, {motifs:,} motifs", stalls)
    report(f"snapshot before a cut, {motifs:,} motifs", f"{remember_s * 1e3:.1f} ms")


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["POSSIBLES_HOME"] = home
        scores = [Score(random_tree(motifs)) for motifs in SIZES]
        *_, large, largest = [open_and_save(score, Path(home, "score.json")) for score in scores]
        for verb in large:
            growth = 10 * largest[verb] / large[verb]
            figure = f"{growth:.1f} times as long (at most {MOST_GROWTH})"
            report(f"{verb}: 1,000,000 motifs against 100,000", figure, growth <= MOST_GROWTH)
        sys.setswitchinterval(SWITCH_S)  # as the screen does
        for score in scores[-2:]:
            autosave(score)
        report("list those sessions", f"{best_s(list_sessions) * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
