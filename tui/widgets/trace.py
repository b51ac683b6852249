"""The last bars that were heard, a slot for each cell. It shifts a whole bar at a time."""

from ...engine.instrument.trace import BARS
from ...engine.machine import Cell
from ...engine.tree import SOUNDS, Symbol
from ..inks import FAINT, SOFT, Inks
from .canvas import Canvas, Line

LANES = tuple(reversed(SOUNDS))  # where there is the height for them, as on a stave
WIDEST_SLOT = 6


class TraceView(Canvas):
    def state(self) -> object:
        return self.instrument.trace.last, self.instrument.settings.cells_per_bar

    def draw(self, ink: Inks) -> list[Line]:
        cells_per_bar = self.instrument.settings.cells_per_bar
        if self.lines >= len(LANES):
            is_named = self.columns % (BARS * cells_per_bar) >= 10  # names cost the slots nothing
            labels = [f"{sound.glyph} " + f"{sound.word:<8}" * is_named for sound in LANES]
            return [self._lane(ink, label, lane) for label, lane in zip(labels, LANES, strict=True)]
        return [self._lane(ink, "trace " if self.columns >= 72 else "", None)]

    def _lane(self, ink: Inks, label: str, lane: Symbol | None) -> Line:
        """One sound's hits or, with no `lane`, every symbol."""
        room, cells_per_bar = self.columns - len(label), self.instrument.settings.cells_per_bar
        slot_columns = min(max(room // (BARS * cells_per_bar), 2), WIDEST_SLOT)
        line = [ink(label, "text" if lane is None else lane.word, SOFT)]
        for slot, cell in self._slots(max(room // slot_columns, 1)):
            if cell and cell.layers[0].seam:
                line.append(ink("┃"))
            else:
                line.append(ink(" " if slot else "╎", strength=FAINT))
            text, hue, strength = _face(cell, lane, slot_columns - 1)
            line.append(ink(text.ljust(slot_columns - 1), hue, strength))
        return line

    def _slots(self, room: int) -> list[tuple[int, Cell | None]]:
        """Each slot's place in its bar, and its cell if that has been heard."""
        trace, cells_per_bar = self.instrument.trace, self.instrument.settings.cells_per_bar
        bars: list[list[Cell | None]] = []
        for heard in trace.bars:
            bar: list[Cell | None] = [None] * max(heard[-1].cells_per_bar, heard[-1].slot + 1)
            for cell in heard:
                bar[cell.slot] = cell
            bars.append(bar)
        while len(bars) > 1 and sum(map(len, bars)) > room:
            del bars[0]
        while not bars or (len(bars) < BARS and sum(map(len, bars)) + cells_per_bar <= room):
            bars.append([None] * cells_per_bar)
        slots = [slot for bar in bars for slot in enumerate(bar)]
        page = trace.last.slot // room if trace.last else 0  # for a bar wider than the window
        return slots[page * room :][:room]


def _face(cell: Cell | None, lane: Symbol | None, columns: int) -> tuple[str, str, float]:
    """A slot's text, hue and strength."""
    symbol = cell.layers[0].symbol if cell else None
    if not cell:
        return " " if lane is None else "·", "text", FAINT / 2
    if symbol is Symbol.REST and lane in (None, LANES[-1]):
        return "▁" * columns, symbol.word, SOFT
    if symbol is None or lane not in (None, symbol):
        return "·", "text", FAINT
    text = symbol.glyph if lane is None or columns < 2 else "▆" * columns
    return text, symbol.word, FAINT if cell.layers[0].muted else 1
