"""Sends the terminal only what it does not show already.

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

ATTRIBUTES = {"bold": 1, "dim": 2, "italic": 3, "underline": 4, "reverse": 7, "strike": 9}
Pen = tuple[str, str, str]  # the codes for attributes, ink and ground
Shown = dict[int, list[object]]  # by line and column, the segment that covers each cell


class Difference(CompositorUpdate):
    """An update, less whatever `shown` says is on the terminal. Rendering it amends `shown`."""

    def __init__(self, update: ChopsUpdate | LayoutUpdate, shown: Shown) -> None:
        self._update, self._shown = update, shown

    def render_segments(self, console: Console) -> str:
        system = COLOR_SYSTEMS.get(console.color_system or "", ColorSystem.STANDARD)
        out: list[str] = []
        cursor, pen = None, None
        for y, x, segments in self._runs():
            cells = self._shown.setdefault(y, [])
            for segment in segments:
                width, text = segment.cell_length, segment.text
                wanted = _pen(segment.style, system)
                covering = [(x, text, wanted)] * width
                if cells[x : x + width] != covering:
                    cells += [None] * (x - len(cells))
                    cells[x : x + width] = covering
                    if cursor != (x, y):
                        out.append(f"\x1b[{y + 1};{x + 1}H")
                    if pen and text.isspace() and not wanted[0]:
                        wanted = (wanted[0], pen[1], wanted[2])  # a blank shows no ink
                    out.append(_change(pen, wanted) + text)
                    cursor, pen = (x + width, y), wanted
                x += width
        return "".join(out) + "\x1b[m" if out else ""

    def _runs(self) -> Iterator[tuple[int, int, Iterable[Segment]]]:
        update = self._update
        if isinstance(update, LayoutUpdate):
            self._shown.clear()
            for y, strips in enumerate(update.strips):
                yield y, 0, (segment for strip in strips for segment in strip)
            return
        for y, start, end in update.spans:  # outside these, a chop may hold a container's blank
            for (x, strip), chop_end in zip(
                update.chops[y].items(), update.chop_ends[y], strict=True
            ):
                if strip and x < end and chop_end > start:
                    yield y, x, strip


@lru_cache(1024)
def _pen(style: Style | None, system: ColorSystem) -> Pen:
    style = style or Style()
    attributes = "".join(f"{code};" for name, code in ATTRIBUTES.items() if getattr(style, name))
    ink = style.color.downgrade(system).get_ansi_codes() if style.color else ["39"]
    ground = style.bgcolor.downgrade(system).get_ansi_codes(False) if style.bgcolor else ["49"]
    return attributes, ";".join(ink), ";".join(ground)


def _change(pen: Pen | None, wanted: Pen) -> str:
    if pen is None or pen[0] != wanted[0]:
        return f"\x1b[0;{wanted[0]}{wanted[1]};{wanted[2]}m"
    codes = [new for old, new in zip(pen[1:], wanted[1:], strict=True) if old != new]
    return f"\x1b[{';'.join(codes)}m" if codes else ""
