"""A score from the drum parts of MIDI files. It has one metre, one grid and one tempo."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..score import RANGES, Score, Settings
from ..tree import SOUNDS, LimitError
from .bars import MAX_CELLS, BarRows, Hits
from .growing import PARSES
from .metre import EIGHTHS, GRID_WORDS, SIXTEENTHS, TRIPLETS, Grid, Metre
from .notes import MINUTE_US
from .parts import read_parts
from .reading import MidiError
from .report import Summary

GRIDS = {4 * cells: cells for cells in GRID_WORDS}  # by their share of a whole note: 8, 12, 16


@dataclass(frozen=True)
class Learnt:
    score: Score
    report: Summary


def learn(
    paths: Iterable[Path],
    *,
    grid: int | None = None,
    parse: str = "bars",
    channel: int | None = None,
) -> Learnt:
    """Grow a score from files. `grid` is 8, 12 or 16, and `channel` counts from 1."""
    if grid not in (None, *GRIDS) or parse not in PARSES:
        raise MidiError("the grid is 8, 12 or 16, and the parse is bars or incremental")
    everyone = [part for path in paths for part in _read_hits(Path(path), channel)]
    if not everyone:
        raise MidiError("name a MIDI file to learn from")
    notices = [notice for part in everyone for notice in part.source.notices]
    metre = _metre(everyone, notices)
    for part in everyone:
        part.keep_to(metre)
    parts = [part for part in everyone if len(part.beat)]
    chosen = _grid(parts, metre, GRIDS[grid] if grid else None, notices)
    bpm = _bpm(parts, notices)
    try:
        performances, empty_bars = _performances(parts, chosen)
        tree = PARSES[parse](performances)
    except LimitError as error:
        raise LimitError(f"too much to learn: {error}; use fewer or shorter files") from error
    symbols = np.concatenate(performances)
    report = Summary(
        metre=metre,
        bpm=bpm,
        grid=chosen,
        bars=len(symbols),
        empty_bars=empty_bars,
        motifs=len(tree),
        kept=tuple(int(np.count_nonzero(symbols == sound)) for sound in SOUNDS),
        left_out=dict(sum((part.left_out for part in everyone), Counter()).most_common()),
        notices=tuple(dict.fromkeys(notices)),
    )
    settings = Settings(bpm, cells_per_beat=chosen[0], cells_per_bar=chosen[1])
    return Learnt(Score(tree, settings, list(report.notices)), report)


def _read_hits(path: Path, channel: int | None) -> list[Hits]:
    try:
        parts = [Hits(part) for part in read_parts(path, channel)]
        if not any(len(part.beat) for part in parts):
            raise MidiError(
                "none of its notes is a drum that has a sound here; "
                "move them to General MIDI's, such as kick 36 and snare 38"
            )
    except MidiError as error:
        raise MidiError(f"{path}: {error}") from error
    return parts


def _performances(parts: list[Hits], grid: Grid) -> tuple[list[BarRows], int]:
    """Each part's bars, and how many empty ones were skipped in all."""
    performances, skipped, room_cells = [], 0, MAX_CELLS
    for part in parts:
        bars, empty = part.bars(grid, room_cells)
        performances.append(bars)
        skipped, room_cells = skipped + empty, room_cells - bars.size
    return performances, skipped


def _metre(parts: list[Hits], notices: list[str]) -> Metre:
    """The metre that most hits are in."""
    found = [(part.source.name, part.hits_by_metre()) for part in parts]
    metre = sum((hits for _, hits in found), Counter[Metre]()).most_common(1)[0][0]
    for name, hits in found:
        if others := [str(other) for other in hits if other.beats != metre.beats]:
            listed = ", ".join(others[:5]) + " and more" * (len(others) > 5)
            notices.append(f"{name}: bars of {listed} are left out, as most is in {metre}")
    return metre


def _grid(parts: list[Hits], metre: Metre, asked: int | None, notices: list[str]) -> Grid:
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


def _bpm(parts: list[Hits], notices: list[str]) -> float:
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
