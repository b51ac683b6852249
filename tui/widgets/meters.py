"""How the sound panel draws a report: its descriptors as bars, and its spectrum."""

import math
from collections.abc import Sequence

from rich.segment import Segment

from ...analysis.report import SPECTRUM_EDGES_HZ, Report
from ...analysis.words import AXES, MIDDLE, Bar, bars
from ...engine.words import bar_text
from ..inks import FAINT, SOFT, Inks
from .canvas import Line

# The most telling first, for a short window. A walk has no high note and no chord.
SHOWN = (
    *("centroid_mean", "flatness_mean", "bass_fraction", "crest", "rms_mean", "rms_std"),
    *("attack_s", "tail_ratio", "motion_slow", "motion_mid", "motion_fast", "rolloff_mean"),
    *("zcr_mean", "flux_mean", "held_centroid_std", "centroid_std"),
)
WORD_COLUMNS = len("bass-heavy")
SHORTEST_BAR = 4
SHORTEST_MARKED_BAR = 7  # the mark of the pin would hide too much of a shorter one
LEAST_CHANGE = 0.01  # of a bar, for an arrow to show it
PIN = "◇"
HUE, PIN_HUE = "crash", "finger"

EIGHTHS = " ▁▂▃▄▅▆▇█"
SPECTRUM_DB = (-66.0, -26.0)
MARKS_HZ = {"50": 50, "200": 200, "1k": 1000, "5k": 5000, "15k": 15_000}


def meters(ink: Inks, now: Report, pinned: Report | None, columns: int, lines: int) -> list[Line]:
    """As many of `SHOWN` as fit: a label, a bar and, if there is room, a word."""
    found, names = {bar.name: bar for bar in bars(now)}, SHOWN[: max(lines, 0)]
    before = {bar.name: bar.position for bar in bars(pinned)} if pinned else {}
    label_columns = 1 + max((len(AXES[name].label) for name in names), default=0)
    length = columns - label_columns - 1
    has_words = length > SHORTEST_BAR + WORD_COLUMNS
    length -= has_words * (1 + WORD_COLUMNS)
    return [
        [
            ink(AXES[name].label.ljust(label_columns), strength=SOFT),
            *_bar(ink, found[name].position or 0, before.get(name), max(length, 1)),
            _word(ink, found[name]) if has_words else ink(""),
        ]
        for name in names
    ]


def _bar(ink: Inks, position: float, before: float | None, length: int) -> Line:
    cells = [ink(glyph, HUE) for glyph in bar_text(position, length)]
    cells += [ink("·", strength=FAINT)] * (length - len(cells))
    arrow = " "
    if before is not None and abs(position - before) >= LEAST_CHANGE:
        arrow = "↑" if position > before else "↓"
        if length >= SHORTEST_MARKED_BAR:
            cells[min(int(before * length), length - 1)] = ink(PIN, PIN_HUE)
    return [*Segment.simplify(cells), ink(f"{arrow} ", PIN_HUE)]


def _word(ink: Inks, bar: Bar) -> Segment:
    if bar.position is None:
        return ink("unknown", strength=FAINT)
    word = bar.word.removesuffix(f" {bar.axis.label}")  # "attack: sharp", not "sharp attack"
    return ink(word, strength=SOFT if word == MIDDLE else 1)


def spectrum(ink: Inks, now: Report, pinned: Report | None, columns: int, lines: int) -> list[Line]:
    """Columns over a line of frequencies. What has come or gone since the pin takes its hue."""
    rows = lines - 1
    heights = _heights(now.spectrum_db, columns, rows)
    before = _heights(pinned.spectrum_db, columns, rows) if pinned and pinned.spectrum_db else None
    drawn = []
    for floor in reversed(range(0, 8 * rows, 8)):
        cells = []
        for height, old in zip(heights, before or heights, strict=True):
            has_moved = abs(height - old) > 1
            if has_moved and height <= floor < old <= floor + 8:
                cells.append(ink("╌", PIN_HUE))
            else:
                hue = PIN_HUE if has_moved and old <= floor else HUE
                cells.append(ink(EIGHTHS[min(max(height - floor, 0), 8)], hue, 0.75))
        drawn.append(list(Segment.simplify(cells)))
    return [*drawn, [ink(_frequencies(columns), strength=SOFT)]]


def _heights(bands_db: Sequence[float], columns: int, rows: int) -> list[int]:
    """In eighths of a line, at the middle of each column."""
    (low, high), last = SPECTRUM_DB, len(bands_db) - 1
    heights = []
    for column in range(columns):
        band, share = divmod(min(max((column + 0.5) / columns * (last + 1) - 0.5, 0), last), 1)
        db = (1 - share) * bands_db[int(band)] + share * bands_db[min(int(band) + 1, last)]
        heights.append(round(8 * rows * min(max((db - low) / (high - low), 0), 1)))
    return heights


def _frequencies(columns: int) -> str:
    low, high, line = SPECTRUM_EDGES_HZ[0], SPECTRUM_EDGES_HZ[-1], "Hz"
    for label, hz in MARKS_HZ.items():
        start = round(columns * math.log(hz / low, high / low) - len(label) / 2)
        if (start := min(start, columns - len(label))) > len(line):
            line = line.ljust(start) + label
    return line
