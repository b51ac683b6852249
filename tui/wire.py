"""Sends the terminal only what it does not show already, in as few bytes as it can.

Textual repaints a changed line from its widget's left edge, and spells out both colours of every
segment. Over a thin link that is several times more than is needed.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS, Console
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate

from .widths import narrowed

ATTRIBUTES = {"bold": 1, "dim": 2, "italic": 3, "underline": 4, "reverse": 7, "strike": 9}
RESET = "\x1b[m"
Pen = tuple[str, str, str]  # the codes for attributes, ground and ink; a blank needs no ink
Run = tuple[int, int, Iterable[Segment]]  # its line, and its first column


class Wire:
    """Knows what each cell of the terminal shows, and which pen it was left with."""

    def __init__(self, console: Console) -> None:
        self._system = COLOR_SYSTEMS.get(console.color_system or "", ColorSystem.STANDARD)
        self.is_wide = False  # the terminal gives two cells to a glyph of ambiguous width
        self._shown: dict[int, list[object]] = {}
        self._pen: Pen | None = None

    def forget(self) -> None:
        self._shown.clear()
        self._pen = None

    def encode(self, runs: Iterable[Run], *, by_pen: bool = False) -> str:
        """A few scattered changes are shorter `by_pen`, since a colour costs more than a move."""
        out, cursor, changes = [], (-1, -1), list(self._changes(runs))
        if by_pen and (held := self._pen):
            changes.sort(key=lambda change: (change[0][:2] != held[:2], change[0] != held, change))
        for pen, y, x, text, width in changes:
            if cursor != (x, y):
                out.append(self._move(*cursor, x, y))
            out.append(self._take_up(pen) + (narrowed(text) if self.is_wide else text))
            cursor = (-1, -1) if self.is_wide and not out[-1].isascii() else (x + width, y)
        return "".join(out)

    def _move(self, from_x: int, from_y: int, x: int, y: int) -> str:
        shown, across, down = self._shown[y], x - from_x, y - from_y
        place = f"\x1b[{y + 1};{x + 1}H"
        if not 0 <= from_x < len(shown):  # at the right edge, terminals disagree
            return place
        gap = shown[from_x:x] if not down and across < 4 else []
        if gap and self._pen and all(cell == (" ", (*self._pen[:2], "")) for cell in gap):
            return " " * across
        sideways = "\b" * -across if across <= 0 else _steps(across, "C")
        return min(place, sideways + _steps(abs(down), "AB"[down > 0]), key=len)

    def _changes(self, runs: Iterable[Run]) -> Iterator[tuple[Pen, int, int, str, int]]:
        for y, x, segments in runs:
            shown = self._shown.setdefault(y, [])
            for text, style, _ in segments:
                pen, cells = _cells(text, style, self._system)
                if shown[x : x + len(cells)] != cells:
                    shown += [None] * (x - len(shown))
                    shown[x : x + len(cells)] = cells
                    yield pen, y, x, text, len(cells)
                x += len(cells)

    def _take_up(self, pen: Pen) -> str:
        held = self._pen
        if held is None or held[0] != pen[0]:
            self._pen, codes = pen, ["0", *pen]
        else:
            self._pen = pen[0], pen[1], pen[2] or held[2]
            codes = [new for old, new in zip(held, pen, strict=True) if old != new]
        return f"\x1b[{';'.join(filter(None, codes))}m" if any(codes) else ""


class Difference(CompositorUpdate):
    """One of Textual's updates, as it goes over a wire."""

    def __init__(self, update: ChopsUpdate | LayoutUpdate, wire: Wire) -> None:
        self._update, self._wire = update, wire

    def render_segments(self, console: Console) -> str:
        return self._wire.encode(self._runs())

    def _runs(self) -> Iterator[Run]:
        update = self._update
        if isinstance(update, LayoutUpdate):
            self._wire.forget()
            for y, strips in enumerate(update.strips):
                yield y, 0, (segment for strip in strips for segment in strip)
            return
        for y, start, end in update.spans:  # outside these, a chop may hold a container's blank
            for (x, strip), chop_end in zip(
                update.chops[y].items(), update.chop_ends[y], strict=True
            ):
                if strip and x < end and chop_end > start:
                    yield y, x, strip


def _steps(count: int, way: str) -> str:
    return f"\x1b[{count if count > 1 else ''}{way}" * bool(count)


@lru_cache(4096)
def _cells(text: str, style: Style | None, system: ColorSystem) -> tuple[Pen, list[object]]:
    """A segment's pen, and for each of its cells something that tells how that looks."""
    pen = _pen(style or Style(), system)
    blank = pen if pen[0] not in ("", "1", "2") else ("", pen[1], "")  # or a line would show in it
    if (width := Segment(text).cell_length) != len(text):
        return pen, [(text, cell, pen) for cell in range(width)]
    return blank if text.isspace() else pen, [(c, blank if c == " " else pen) for c in text]


@lru_cache(1024)
def _pen(style: Style, system: ColorSystem) -> Pen:
    attributes = ";".join(str(code) for name, code in ATTRIBUTES.items() if getattr(style, name))
    ink = style.color.downgrade(system).get_ansi_codes() if style.color else ["39"]
    ground = style.bgcolor.downgrade(system).get_ansi_codes(False) if style.bgcolor else ["49"]
    return attributes, ";".join(ground), ";".join(ink)
