"""A part's notes on their way to cells, with an account of each that is left out."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from . import drums, feel
from .bars import Placed, nearest_cells
from .metre import TRIPLETS, Grid, Metre
from .parts import Part
from .voicing import NO_VOICE, VOICE_OF_NOTE, is_voice

Span = tuple[int, int]  # the first and last bar, counted from 1
EVERY_BAR = (1, 2**62)


class Hits:
    """The hits of a part that count, moved onto the click. `left_out` counts the others."""

    def __init__(self, part: Part, span: Span, one_layer: bool, is_ours: bool) -> None:
        self.source, self._span, self._one_layer = part, span, one_layer
        self.left_out: Counter[str] = Counter()
        self.note, self.beat, self.velocity = part.note, part.beat, part.velocity
        self.tempo_us, self.track = part.tempo_us, part.track
        self._is_firm = np.ones(len(part.note), np.bool_)
        if one_layer:
            for row in (drums.PEDAL_HAT, drums.OTHER):
                self._leave(drums.DRUM_OF_NOTE[self.note] == row, drums.DRUMS[row].name)
        elif not is_ours:
            self._leave(VOICE_OF_NOTE[self.note] == NO_VOICE, "with no voice here")
        self.has_drums = bool(len(self.note))
        self._is_firm = ~drums.is_ghost(drums.DRUM_OF_NOTE[self.note], self.velocity)
        if one_layer:
            self._leave(~self._is_firm, "ghost notes")
        if not part.grid:
            self.beat = self.beat - feel.lag_beats(self.beat[self._is_firm] - part.metre_beats[0])
        self._bar_beats = np.array([float(metre.beats) for metre in part.metres])
        lengths = np.ceil(np.diff(part.metre_beats) / self._bar_beats[:-1] - 1e-9)
        self._first_bars = np.cumsum([1, *lengths]).astype(np.int64)  # of each section
        self._leave(self.beat + feel.ON_BEAT < part.metre_beats[0], "before bar 1")
        if span != EVERY_BAR:
            section = self._section()
            since = self._since(section) + feel.ON_BEAT
            self._keep_span(section, since // self._bar_beats[section])

    def _leave(self, out: NDArray[np.bool_], reason: str) -> None:
        if out.any():
            self.left_out[reason] += int(np.count_nonzero(out))
            for name in ("note", "beat", "velocity", "tempo_us", "track", "_is_firm"):
                setattr(self, name, getattr(self, name)[~out])

    def _keep_span(self, section: NDArray[np.intp], bar: NDArray[np.number]) -> NDArray[np.bool_]:
        number = self._first_bars[section] + bar
        out = (number < self._span[0]) | (number > self._span[1])
        self._leave(out, "in other bars")
        return ~out

    def _section(self) -> NDArray[np.intp]:
        """Which of the part's signatures each hit is under. An early downbeat is in the new one."""
        starts = self.source.metre_beats[1:]
        return np.searchsorted(starts, self.beat + feel.ON_BEAT, "right")

    def _since(self, section: NDArray[np.intp]) -> NDArray[np.float64]:
        return self.beat - self.source.metre_beats[section]

    def _is_idle_hat(self) -> NDArray[np.bool_]:
        """In one layer a straight closed hi-hat only fills the rests, unless it is alone."""
        hat = is_voice(self.note, "hat")
        return np.asarray(hat & (self._one_layer and not hat.all()))

    @property
    def last_bar(self) -> int:
        """The number of the bar that holds the file's last drum."""
        part = self.source
        at = max(int(np.searchsorted(part.metre_beats, part.beat[-1], "right")) - 1, 0)
        since = part.beat[-1] - part.metre_beats[at]
        return max(int(self._first_bars[at] + since // self._bar_beats[at]), 0)

    def hits_by_metre(self) -> Counter[Metre]:
        found: Counter[Metre] = Counter()
        for metre, hits in zip(self.source.metres, np.bincount(self._section()), strict=False):
            found[metre] += int(hits)
        return +found

    def keep_to(self, metre: Metre) -> None:
        """Leave out bars of another length: in a tree, a short phrase would run on into a long."""
        self._leave((self._bar_beats != float(metre.beats))[self._section()], "in another metre")

    def opening(self) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
        """The firm notes under the first signature, and their beats from bar 1."""
        chosen = self._is_firm & (self._section() == 0)
        return self.note[chosen], self.beat[chosen] - self.source.metre_beats[0]

    def needs(self, metre: Metre) -> int:
        """The cells a beat that this part calls for."""
        if self.source.grid:
            return self.source.grid.cells_per_beat
        beat, firm = self._since(self._section()), self._is_firm
        cymbal = is_voice(self.note, "ride", "hat", "open_hat")
        if metre.unit <= 4 and (feel.swings(beat[firm]) or feel.rides_swung(beat, cymbal)):
            return TRIPLETS
        return feel.straight_grid(beat[~self._is_idle_hat()])

    def place(self, grid: Grid) -> tuple[Placed, int, int]:
        """The notes in the bars that have any; how many bars; how many empty ones lay between."""
        if self._one_layer and not grid.cells_per_beat == TRIPLETS == self.needs(grid.metre):
            self._leave(self._is_idle_hat(), "closed hi-hat")
        starts, section = self.source.metre_beats, self._section()
        last = np.ceil(np.diff(starts, append=np.inf) * grid.cells_per_beat) - 1  # of each section
        cell, stray = nearest_cells(self._since(section) * grid.cells_per_beat)
        held = cell.clip(0, last[section]).astype(np.int64)
        bar, within = np.divmod(held, grid.cells_per_bar)
        kept = self._keep_span(section, bar)
        row, rows, empty = self._rows(bar[kept], section[kept], grid)
        cells = row * grid.cells_per_bar + within[kept]
        return Placed(self.note, self.velocity, cells, (stray | (held != cell))[kept]), rows, empty

    def _rows(
        self, bar: NDArray[np.int64], section: NDArray[np.intp], grid: Grid
    ) -> tuple[NDArray[np.int64], int, int]:
        """Each hit's row, the number of rows, and the number of empty bars skipped."""
        if not len(bar):
            return bar, 0, 0
        if self.source.grid:  # the machine's silent bars are rests that someone wrote
            beats = self.source.end_beat - self.source.metre_beats[0]
            written = round(beats / self._bar_beats[0])
            first, last = self._span[0] - 1, min(max(written, int(bar[-1]) + 1), self._span[1])
            return bar - first, last - first, 0
        step = np.where(np.diff(section) == 0, np.diff(bar), 1)
        row = np.cumsum(np.concatenate([[0], step > 0]))
        return row, int(row[-1]) + 1, int(step.sum() - row[-1])
