"""What every widget of the surface is: lines of segments, of which only changed ones repaint."""

from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...engine.instrument import Instrument
from ..acts import Act
from ..inks import Inks
from ..keymap import Keymap

Line = list[Segment]


@dataclass
class Desk:
    """What widgets draw, and what they draw it with."""

    instrument: Instrument
    keymap: Keymap
    inks: Inks


@dataclass
class Do(Message):
    """The mouse asks for an act by name, or for one that no key does."""

    act: str | Act


class Canvas(Widget):
    hint = ""  # what the bottom line says while it has the focus

    def __init__(self, desk: Desk, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.desk = desk
        self.arrows: dict[str, str] = {}  # the act of each key that is its own while focused
        self.columns = self.lines = 0
        self._drawn: list[Line] = []

    @property
    def instrument(self) -> Instrument:
        return self.desk.instrument

    @property
    def is_focused(self) -> bool:
        return self.screen.focused is self

    def draw(self, ink: Inks) -> list[Line]:
        """Its lines, for `self.columns` by `self.lines` cells. Short ones are padded."""
        return []

    def redraw(self) -> None:
        if self.columns and self.lines:
            before, self._drawn = self._drawn, self.draw(self.desk.inks)
            pairs = enumerate(zip_longest(before, self._drawn))
            if changed := [Region(0, y, self.columns, 1) for y, (old, new) in pairs if old != new]:
                self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        if (self.columns, self.lines) != self.size:
            self.columns, self.lines = self.size
            self._drawn = self.draw(self.desk.inks) if self.columns and self.lines else []
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._drawn[y] if y < len(self._drawn) else []
        return Strip(line).adjust_cell_length(self.columns, self.desk.inks(" ").style)

    def on_hide(self, _: events.Hide) -> None:
        self.columns = self.lines = 0


def width(line: Line) -> int:
    return sum(segment.cell_length for segment in line)


def clipped(text: str, columns: int) -> str:
    return text if cell_len(text) <= columns else set_cell_size(text, max(columns - 1, 0)) + "…"
