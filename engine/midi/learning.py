"""A score from the drum parts of MIDI files. It has one metre, one grid and one tempo."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import compress, pairwise
from pathlib import Path

import numpy as np

from ..score import Score, Settings
from ..score.settings import FULL_VELOCITY, SOFT_VELOCITY
from ..tree import SOUNDS, LimitError, Symbol, Tree
from .bars import NO_STRIP, Bytes, Deal, Placed, commonest, fill
from .choosing import choose_bpm, choose_grid, choose_metre
from .dealing import deal
from .downbeat import shift_beats
from .drums import FULL_PERCENTILE, deal_to_one
from .growing import PARSES
from .hits import EVERY_BAR, Hits, Span
from .metre import GRID_WORDS, Grid
from .ours import deal_back
from .parts import Part, read_parts
from .reading import MidiError
from .report import Summary

GRIDS = {4 * cells: cells for cells in GRID_WORDS}  # by their share of a whole note: 8, 12, 16
MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class Learnt:
    score: Score
    report: Summary


def learn(
    paths: Iterable[Path],
    *,
    grid: int | None = None,
    parse: str = "bars",
    channels: Collection[int] = (),
    one_layer: bool = False,
    top: int | None = None,
    bars: Span = EVERY_BAR,
    downbeat: float | None = None,
) -> Learnt:
    """Grow a score from files. The options are those of `possibles learn`."""
    if grid not in (None, *GRIDS) or parse not in PARSES:
        raise MidiError("the grid is 8, 12 or 16, and the parse is bars or incremental")
    files = [(path, read_parts(path, channels, downbeat)) for path in map(Path, paths)]
    if not files:
        raise MidiError("name a MIDI file to learn from")
    labels = {part.tracks for _, parts in files for part in parts}
    is_ours = not one_layer and len(labels) == 1 and all(labels)
    everyone = [hits for file in files for hits in _hits(*file, bars, one_layer, is_ours)]
    notices = [notice for part in everyone for notice in part.source.notices]
    metre = choose_metre(_with_notes(everyone), notices)
    for part in everyone:
        part.keep_to(metre)
    parts = _with_notes(everyone)
    if downbeat is None:
        notices += filter(None, map(_off_the_bar, parts))
    chosen = choose_grid(parts, metre, GRIDS[grid] if grid else None, notices)
    bpm = choose_bpm(parts, notices)
    try:
        notes, firsts, empty_bars = _placed(parts, chosen)
        _with_notes(parts)
        if one_layer:
            dealt = deal_to_one(notes, [part.beat for part in parts])
        elif is_ours:
            dealt = deal_back(labels.pop(), np.concatenate([part.track for part in parts]), notes)
        else:
            dealt = deal(_audible(notes, notices), firsts[-1], chosen.cells_per_bar)
        symbols = fill(notes, dealt, firsts[-1], chosen.cells_per_bar)
        trees, hits_by_strip = _trees(symbols, firsts, parse, top)
    except LimitError as error:
        raise LimitError(
            f"too much to learn: {error}; use fewer or shorter files, --bars or --top"
        ) from error
    left_out = sum((part.left_out for part in everyone), _lost(dealt, symbols, hits_by_strip))
    # --top can leave a layer nothing but rests.
    stays = [any(hits) or is_ours or not any(map(any, hits_by_strip)) for hits in hits_by_strip]
    layers, trees = tuple(compress(dealt.layers, stays)), list(compress(trees, stays))
    report = Summary(
        metre=metre,
        bpm=bpm,
        grid=chosen,
        bars=firsts[-1],
        empty_bars=empty_bars,
        motifs=sum(map(len, trees)),
        layers=layers,
        hits=tuple(compress(hits_by_strip, stays)),
        left_out=dict(left_out.most_common()),
        notices=tuple(dict.fromkeys(notices)),
    )
    settings = Settings(bpm, cells_per_beat=chosen[0], cells_per_bar=chosen[1], layers=layers)
    return Learnt(Score(trees, settings, list(report.notices)), report)


def _hits(path: Path, parts: list[Part], bars: Span, one_layer: bool, is_ours: bool) -> list[Hits]:
    hits = [Hits(part, bars, one_layer, is_ours) for part in parts]
    if not any(part.has_drums for part in hits):
        raise MidiError(
            f"{path}: none of its notes is a drum that has a sound here; "
            "move them to General MIDI's, such as kick 36 and snare 38"
        )
    return hits


def _with_notes(parts: list[Hits]) -> list[Hits]:
    if found := [part for part in parts if len(part.beat)]:
        return found
    last = max(part.last_bar for part in parts)
    where = f"the last is in bar {last:,}" if last else "they all come before bar 1"
    raise MidiError(f"those bars have no drums: {where}; change --bars or --downbeat")


def _off_the_bar(part: Hits) -> str | None:
    source = part.source
    if source.grid or not (shift := shift_beats(*part.opening(), source.metres[0])):
        return None
    return (
        f"{source.name}: the accents lie off the file's bar lines; to move those, "
        f"use `possibles learn --downbeat {source.metre_beats[0] + shift:g}`"
    )


def _placed(parts: list[Hits], grid: Grid) -> tuple[Placed, list[int], int]:
    """The parts end to end; the bar at which each starts, and the end; the empty bars skipped."""
    placed, firsts, skipped = [], [0], 0
    for part in parts:
        notes, bars, empty = part.place(grid)
        placed.append(notes._replace(cell=notes.cell + firsts[-1] * grid.cells_per_bar))
        firsts.append(firsts[-1] + bars)
        skipped += empty
        if firsts[-1] * grid.cells_per_bar > MAX_CELLS:
            raise LimitError(f"the limit is {MAX_CELLS:,} cells")
    return Placed(*map(np.concatenate, zip(*placed, strict=True))), firsts, skipped


def _audible(notes: Placed, notices: list[str]) -> Placed:
    """Raise a part whose full strokes are all soft. One factor keeps its dynamics in decibels."""
    full = int(np.percentile(notes.velocity, FULL_PERCENTILE, method="higher"))
    if full >= SOFT_VELOCITY:
        return notes
    notices.append(f"the playing is all soft, so velocity {full} is raised to {FULL_VELOCITY}")
    raised = np.rint(notes.velocity * (FULL_VELOCITY / full)).clip(max=127)
    return notes._replace(velocity=raised.astype(np.uint8))


def _trees(
    symbols: Bytes, firsts: list[int], parse: str, top: int | None
) -> tuple[list[Tree], list[tuple[int, ...]]]:
    """Each layer's tree, and how many hits on each strip went into it."""
    trees: list[Tree] = []
    hits = []
    for bars in symbols:
        is_kept = commonest(bars, top) if top else np.ones(len(bars), np.bool_)
        performances = [bars[start:end][is_kept[start:end]] for start, end in pairwise(firsts)]
        trees.append(PARSES[parse](performances, sum(map(len, trees))))
        kept = bars[is_kept]
        hits.append(tuple(int(np.count_nonzero(kept == sound)) for sound in SOUNDS))
    return trees, hits


def _lost(dealt: Deal, symbols: Bytes, hits: list[tuple[int, ...]]) -> Counter[str]:
    """Why notes that reached the grid did not reach a tree."""
    seated = int(np.count_nonzero(dealt.strip != NO_STRIP))
    sounded = int(np.count_nonzero(symbols != Symbol.REST))
    return Counter(
        {
            "with no strip left": len(dealt.strip) - seated,
            "sharing a cell": seated - sounded,
            "in rarer phrases": sounded - sum(map(sum, hits)),
        }
    )
