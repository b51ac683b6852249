"""The one metre, grid and tempo that a score has for all its parts. Others become notices."""

from collections import Counter

import numpy as np

from ..score import RANGES, Settings
from .hits import Hits
from .metre import EIGHTHS, GRID_WORDS, SIXTEENTHS, TRIPLETS, Grid, Metre
from .notes import MINUTE_US
from .reading import MidiError


def choose_metre(parts: list[Hits], notices: list[str]) -> Metre:
    """The metre that most hits are in."""
    found = [(part.source.name, part.hits_by_metre()) for part in parts]
    metre = sum((hits for _, hits in found), Counter[Metre]()).most_common(1)[0][0]
    for name, hits in found:
        if others := [str(other) for other in hits if other.beats != metre.beats]:
            listed = ", ".join(others[:5]) + " and more" * (len(others) > 5)
            notices.append(f"{name}: bars of {listed} are left out, as most is in {metre}")
    return metre


def choose_grid(parts: list[Hits], metre: Metre, asked: int | None, notices: list[str]) -> Grid:
    """The grid asked for; else triplets if most hits swing; else the finest that a part needs."""
    most_cells = RANGES["cells_per_bar"][1]
    cells = {n: metre.beats * n for n in GRID_WORDS}
    fitting = [n for n in cells if cells[n].denominator == 1 and cells[n] <= most_cells]
    if not fitting or (asked and asked not in fitting):
        grids = " or ".join(str(4 * n) for n in fitting)
        raise MidiError(
            f"a bar of {metre} is not a whole number of {GRID_WORDS.get(asked or 0, 'cells')} "
            f"up to {most_cells}; {f'use --grid {grids}' if fitting else 'change its metre'}"
        )
    if asked:
        return Grid(asked, int(cells[asked]))
    needs = [part.needs(metre) for part in parts]
    hits = np.bincount(needs, [len(part.beat) for part in parts], SIXTEENTHS + 1)
    straight = SIXTEENTHS if hits[SIXTEENTHS] else EIGHTHS
    wishes = [TRIPLETS] * bool(2 * hits[TRIPLETS] > hits.sum()) + [straight, EIGHTHS, *fitting]
    chosen = next(n for n in wishes if n in fitting)
    for part, need in zip(parts, needs, strict=True):
        if chosen % need:
            notices.append(
                f"{part.source.name} is in {GRID_WORDS[need]}, and was moved "
                f"to the nearest {GRID_WORDS[chosen]}"
            )
    return Grid(chosen, int(cells[chosen]))


def choose_bpm(parts: list[Hits], notices: list[str]) -> float:
    """The middle tempo among the hits, held inside the machine's range."""
    tempos_us = np.concatenate([part.tempo_us for part in parts])
    slow, middle, fast = map(_as_bpm, np.percentile(tempos_us, [100, 50, 0], method="lower"))
    if slow != fast:
        notices.append(f"the tempo runs from {slow:g} to {fast:g} bpm; the median is {middle:g}")
    bpm = float(Settings().set("bpm", middle).bpm)
    if bpm != middle:
        notices.append(f"{middle:g} bpm is beyond the machine, which will play at {bpm:g}")
    return bpm


def _as_bpm(beat_us: int) -> float:
    """The roundest tempo that a file would store as this many microseconds."""
    exact = MINUTE_US / int(beat_us)
    rounded = (round(exact, places) for places in range(7))
    return next((bpm for bpm in rounded if abs(MINUTE_US / bpm - beat_us) < 1), exact)
