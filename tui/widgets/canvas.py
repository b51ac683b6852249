"""What every widget of the surface is: lines of segments, of which only changed ones repaint."""

from contextlib import suppress
from itertools import zip_longest
from operator import is_, itemgetter
from typing import Any, Self

from rich.cells import cached_cell_len, cell_len, set_cell_size
from rich.segment import Segment
from textual import events
from textual.errors import NoWidget
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ...engine import notices
from ...engine.words import bar_text
from ..base import Component
from ..inks import FAINT, Inks

Line = list[Segment]


class Panel(Widget, Component):
    """A box that keeps its last rendering: at each paint Textual asks every widget for it again."""

    _rendered: tuple[Region, list[Strip]] | None = None

    def refresh(self, *regions: Region, **options: bool) -> Self:
        self._rendered = None
        return super().refresh(*regions, **options)

    def notify_style_update(self) -> None:
        self._rendered = None
        super().notify_style_update()

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._rendered or self._rendered[0] != crop:
            self._rendered = crop, self.render_afresh(crop)
        return self._rendered[1]

    def render_afresh(self, crop: Region) -> list[Strip]:
        return super().render_lines(crop)


class Canvas(Panel):
    is_control = False  # it shows settings and the transport, and nothing that the walk moves
    hint = ""  # what the bottom line says while it has the focus

    def __init__(self, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.arrows: dict[str, str] = {}  # the act of each key that is its own while focused
        self.columns = self.lines = 0
        self._drawn: list[Line] = []
        self._drawn_for: object = None

    @property
    def is_focused(self) -> bool:
        return self.can_focus and self.screen.focused is self

    def state(self) -> object:
        """All that `draw` depends on but size, ink and focus. By default it is drawn every time."""
        return object()

    def draw(self, ink: Inks) -> list[Line]:
        """Its lines, for `self.columns` by `self.lines` cells. Short ones are padded."""
        return []

    def redraw(self) -> None:
        before = self._drawn
        if not self._update_drawing():
            return
        changed = [y for y, (old, new) in enumerate(zip_longest(before, self._drawn)) if old != new]
        runs, place = self.app.changed_runs, self._place() if changed else None
        if runs is not None and place is not None:
            self._rendered = None
            self._styles_cache.clear()
            for y in changed:
                if y < place.height:
                    x, segments = _difference(self._line(before, y), self._line(self._drawn, y))
                    runs.append((place.y + y, place.x + x, segments))
        elif changed:
            self.refresh(*(Region(0, y, self.columns, 1) for y in changed))

    def _place(self) -> Region | None:
        """Where its lines stand, if all of them are on the screen, or none."""
        with suppress(NoWidget):
            found = self.screen.find_widget(self)
            region = found.region.shrink(self.styles.gutter)
            if not found.visible_region:
                return Region()
            is_whole = region.size == (self.columns, self.lines) and found.clip.contains_region(
                region
            )
            return region if is_whole else None
        return None

    def render_afresh(self, crop: Region) -> list[Strip]:
        if (self.columns, self.lines) != (size := self.size):
            self.columns, self.lines = size
            self._update_drawing()
        return super().render_afresh(crop)

    def _update_drawing(self) -> bool:
        if not (self.columns and self.lines):
            return False
        with notices.reporting(f"drawing {type(self).__name__}"):  # it keeps its last drawing
            state = self.state(), self.columns, self.lines, self.app.inks, self.is_focused
            if state == self._drawn_for:
                return False
            self._drawn_for, self._drawn = state, self.draw(self.app.inks)
        return True

    def render_line(self, y: int) -> Strip:
        return Strip(self._line(self._drawn, y), self.columns)

    def _line(self, drawing: list[Line], y: int) -> Line:
        line = drawing[y] if y < len(drawing) else []
        if (spare := self.columns - width(line)) < 0:
            return Segment.adjust_line_length(line, self.columns)
        return [*line, self.app.inks(" " * spare)]

    def on_hide(self, _: events.Hide) -> None:
        self.columns = self.lines = 0
        self._rendered = None


def width(line: Line) -> int:
    return sum(map(cached_cell_len, map(itemgetter(0), line)))


def _difference(old: Line, new: Line) -> tuple[int, Line]:
    """Of two lines of one width: the column at which they part, and what is new from there."""
    start = _shared(old, new)
    return width(new[:start]), new[start : len(new) - _shared(old[:start:-1], new[:start:-1])]


def _shared(old: Line, new: Line) -> int:
    """How many segments they begin with in common."""
    return [*map(is_, old, new), False].index(False)


def clipped(text: str, columns: int) -> str:
    return text if cell_len(text) <= columns else set_cell_size(text, max(columns - 1, 0)) + "…"


def bar(ink: Inks, share: float, columns: int, hue: str, track: str = "", **look: Any) -> Line:
    filled = bar_text(share, columns)
    rest = track * (columns - len(filled))
    return [ink(filled, hue, **look), ink(rest, strength=FAINT, on=look.get("on"))]
