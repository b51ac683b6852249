"""The last bars that were heard, a slot for each cell. It shifts a whole bar at a time."""

from functools import lru_cache

from rich.cells import set_cell_size

from ... import printable
from ...engine.instrument.trace import BARS
from ...engine.machine import Cell, Said
from ...engine.score.faces import face, faces
from ...engine.tree import SOUNDS, Symbol
from ..inks import FAINT, SOFT, Inks
from .canvas import Canvas, Line, clipped, width
from .columns import GUTTER, NAME_COLUMNS

LANES = tuple(reversed(SOUNDS))  # where there is the height for them, as on a stave
WIDEST_SLOT = 6


class TraceView(Canvas):
    """A line for each layer, in the outline's columns; or a lone tree's, over the whole width."""

    def state(self) -> object:
        editor, settings = self.instrument.editor, self.instrument.settings
        layers = settings.layers, editor.sheets, editor.focus, editor.by_runs
        return self.instrument.trace.last, settings.cells_per_bar, layers

    def draw(self, ink: Inks) -> list[Line]:
        editor, settings = self.instrument.editor, self.instrument.settings
        in_time = editor.by_runs and not self.app.is_teaser
        margin, room = (
            (GUTTER, NAME_COLUMNS) if in_time else (0, 6 if self.app.is_teaser else NAME_COLUMNS)
        )
        lanes: list[tuple[Line, int, Symbol | None]] = []
        if editor.sheets[1:]:
            for number, layer in enumerate(settings.layers):
                is_ours, name = number == editor.focus, clipped(printable(layer.name), room)
                name = " " * margin + set_cell_size(name, room)
                label = ink(name, "finger", bold=True) if is_ours else ink(name, strength=SOFT)
                lanes.append(([label], number, None))
        elif self.lines >= len(LANES):
            # Names stand only where they cost the slots nothing.
            is_named = in_time or self.columns % (BARS * settings.cells_per_bar) >= 10
            for sound in LANES:
                its = faces(editor.layer)[sound]
                name = f"{' ' * margin}{its.glyph} {its.short_label * is_named}"
                name = name.ljust(margin + room if in_time else 10 * is_named)
                lanes.append(([ink(name, its.hue, SOFT)], 0, sound))
        else:
            name = f"{' ' * margin}{'trace':<{room if in_time else 6}}" * (
                in_time or self.columns >= 72
            )
            lanes.append(([ink(name, strength=SOFT)], 0, None))
        room = self.columns - width(lanes[0][0])
        each = 2 if in_time else min(max(room // (BARS * settings.cells_per_bar), 2), WIDEST_SLOT)
        slots = self._slots(max(room // each, 1))
        has_dashes = not (in_time or editor.sheets[1:])
        for line, number, lane in lanes:
            serial = editor.sheets[number].tree.serial
            for slot, cell in slots:
                said = cell and _said(cell, serial, number)
                line += _slot(ink, not slot, bool(cell), said, lane, each, has_dashes)
        return [line for line, _, _ in lanes]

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


def _said(cell: Cell, serial: int, number: int) -> Said | None:
    """What that tree said or, before it came, the one that had its place."""
    for said in cell.layers:
        if said.tree == serial:
            return said
    return cell.layers[number] if number < len(cell.layers) else None


@lru_cache(1024)
def _slot(
    ink: Inks,
    begins_bar: bool,
    is_heard: bool,
    said: Said | None,
    lane: Symbol | None,
    columns: int,
    has_dashes: bool,
) -> Line:
    edge = ink("┃") if said and said.seam else ink("╎" if begins_bar else " ", strength=FAINT)
    text, hue, strength = _look(is_heard, said, lane, columns - 1, has_dashes)
    return [edge, ink(text.ljust(columns - 1), hue, strength)]


def _look(
    is_heard: bool, said: Said | None, lane: Symbol | None, columns: int, has_dashes: bool
) -> tuple[str, str, float]:
    """A slot's text, hue and strength. With a `lane`, only that symbol's hits show."""
    if not is_heard:
        return " " if lane is None else "·", "text", FAINT / 2
    if said and said.symbol is Symbol.REST and lane in (None, LANES[-1]):
        return ("▁" * columns, "rest", SOFT) if has_dashes else ("·", "rest", 1)
    if not said or said.symbol is None or lane not in (None, said.symbol):
        return "·", "text", FAINT
    its = face(said.voice, said.velocity)
    text = its.glyph if lane is None or columns < 2 else "▆" * columns
    return text, its.hue, FAINT if said.muted else 1
