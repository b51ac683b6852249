"""Listening: a player's notes are laid on the cells that the machine has spoken, and learnt."""

from bisect import bisect
from collections import deque
from dataclasses import replace
from operator import attrgetter

from ..inputs.controls import Note
from ..machine import Cell, Rings
from ..midi.recent import HELD_BARS, LAYERS, PlayedBar, RecentBars
from ..score import Score, Settings
from ..score.faces import face

MOST_WAITING = 4096
KEPT_CELLS = 256  # for notes that are handed on late
STILL_CELLS = 0.75  # a note this far from any cell came while the machine was stopped


class Listening:
    """Any thread may `hear`. The one that drives the instrument calls the rest."""

    def __init__(self, settings: Settings, rings: Rings) -> None:
        self.recent = RecentBars(settings.cells_per_bar)
        self.score = Score(self.recent.trees, replace(settings, layers=LAYERS, bias=0, extra=()))
        self._rings, self._seen = rings, int(rings.header["cells"])
        self._notes: deque[Note] = deque(maxlen=MOST_WAITING)
        self._cells: deque[Cell] = deque(maxlen=KEPT_CELLS)
        self._last_cells: deque[Cell] = deque()  # of the bars that have yet to end
        self._bars: dict[tuple[int, int], PlayedBar] = {}  # by run and bar, the newest last
        self._heard, self._shown = "", PlayedBar(settings.cells_per_bar)

    @property
    def words(self) -> str:
        """What it holds and what it heard last, with the bar that that was in."""
        if not self._heard:
            return "Listening: play along with the count."
        held = f"{len(self.recent.bars)} of {HELD_BARS} bars"
        return f"Listening, {held}: {self._shown.glyphs} {self._heard}."

    def hear(self, note: Note) -> None:
        self._notes.append(note)

    def follow(self, deck: int, now_s: float, delay_s: float) -> bool:
        """Learn the bars that have ended. Returns whether the trees changed.

        The player hears each cell `delay_s` after it is due, and plays that much later.
        """
        for cell in self._rings.cells_after(self._seen):
            self._seen = cell.number
            if cell.deck == deck:
                self._cells.append(cell)
                self._last_cells += [cell] * (cell.slot == cell.cells_per_bar - 1)
        ended: list[PlayedBar] = []
        reach_s = _end_s(self._cells[-1]) + delay_s if self._cells else 0
        while self._notes and self._notes[0].time_s < reach_s:
            bar = self._lay(note := self._notes.popleft(), note.time_s - delay_s)
            ended += [bar] if bar and bar.has_ended else []
        while self._last_cells and _end_s(self._last_cells[0]) + delay_s <= now_s:
            ended.append(bar := self._bar_of(self._last_cells.popleft()))
            bar.has_ended = True
        for bar in dict.fromkeys(ended):
            self.recent.join(bar)
        return self.recent.tidy() or any(bar.hits for bar in ended)

    @property
    def next_end_s(self) -> float | None:
        """A bar ends half a cell before the next, which leaves time to learn it for that one."""
        return _end_s(self._last_cells[0]) if self._last_cells else None

    def _lay(self, note: Note, time_s: float) -> PlayedBar | None:
        """Put a note in the bar of the nearest cell, unless the machine stood still then."""
        after = bisect(self._cells, time_s, key=attrgetter("due_s"))
        near = [self._cells[at] for at in (after - 1, after) if 0 <= at < len(self._cells)]
        cell = min(near, key=lambda cell: abs(time_s - cell.due_s))
        if abs(late := (time_s - cell.due_s) / cell.length_s) > STILL_CELLS:
            return None
        bar = self._bar_of(cell)
        if not (strip := bar.add(cell.slot, late, note.number, note.velocity)):
            self._heard = f"note {note.number} has no voice here"
            return None
        self._heard, self._shown = face(strip.voice, strip.velocity).label, bar
        return bar

    def _bar_of(self, cell: Cell) -> PlayedBar:
        if (key := (cell.run, cell.bar)) not in self._bars:
            self._bars = dict(
                [*self._bars.items(), (key, PlayedBar(cell.cells_per_bar))][-KEPT_CELLS:]
            )
        return self._bars[key]


def _end_s(cell: Cell) -> float:
    """From here on a note is nearer the next cell."""
    return cell.due_s + cell.length_s / 2
