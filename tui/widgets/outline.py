"""The trees: a window on their rows that follows the finger, down and sideways."""

from itertools import islice

from textual import events

from ...engine.instrument import Command
from ...engine.instrument.tracks import Place, beyond
from ...engine.tree import ROOT
from ..acts import ACTS, MOVE, Act
from ..inks import Inks
from .canvas import Canvas, Line
from .columns import Columns, Rows
from .lesson import lesson
from .rows import RowPainter

MARGIN = 2  # rows kept in sight beyond the finger
WHEEL_ROWS = 3


class OutlineView(Canvas, can_focus=True):
    """The headings keep the top line. Only the rows in sight are ever looked at."""

    def __init__(self) -> None:
        super().__init__()
        self.arrows = {
            "right": "move_in",
            "left": "move_out",
            "down": "next_sibling",
            "up": "previous_sibling",
            "home": "root",
        }
        self._in_sight: list[Place] = []  # under the headings
        self._layout: Columns | None = None
        self._placed_for: tuple[object, ...] = ()
        self._painted_for: object = None

    def on_resize(self) -> None:
        self.instrument.editor.fit(self.size.height - 1)
        self.app.woken.set()

    def draw(self, ink: Inks) -> list[Line]:
        instrument, editor = self.instrument, self.instrument.editor
        versions = [(track.outline.version, track.tree.version) for track in editor.tracks]
        is_asking = bool(instrument.question)  # about a branch that should be in sight
        shape = editor.tracks, editor.by_runs, versions, editor.focus, editor.finger, is_asking
        if (*shape, self.lines) != self._placed_for:
            if shape[:2] != self._placed_for[:2]:
                self._in_sight, self._layout = [], None
            self._placed_for = (*shape, self.lines)
            self._follow(Place(editor.focus, editor.outline.head(editor.finger)))
        look = self._placed_for, self._in_sight, editor.score.settings, ink, self.columns
        if (*look, self.is_focused) != self._painted_for:
            self._painted_for, rows = (*look, self.is_focused), self._rows()
            self._layout = Columns.of(editor, rows, self.columns, self._layout)
            self._painter = RowPainter(editor, ink, self._layout, self.is_focused, rows)
        rings = [instrument.ring(track.tree) for track in editor.tracks]
        lines = self._painter.lines(rings, self._ring_marks(rings))
        return lines if editor.score.motifs else lines + lesson(self.app)

    def _rows(self) -> Rows:
        editor, rows = self.instrument.editor, Rows()
        while len(rows) < len(self._in_sight):
            layer, top = self._in_sight[len(rows)]
            found = editor.tracks[layer].outline.rows(top, editor.score.settings.bias_of(layer))
            rows += [(layer, row) for row in islice(found, len(self._in_sight) - len(rows))]
        return rows

    def _ring_marks(self, rings: list[int]) -> dict[Place, str]:
        """Each ring on its row, on the fold that hides it, or pointing out of the window."""
        marks, tracks = {}, self.instrument.editor.tracks
        for layer, ring in enumerate(rings):
            outline = tracks[layer].outline
            shown = Place(layer, outline.shown_at(ring))
            if shown in self._in_sight or not self._in_sight or shown == self._heading:
                marks[shown] = "○" if shown.node == outline.head(ring) else "◌"
            elif self._order(shown) < self._order(self._in_sight[0]):
                marks.setdefault(self._in_sight[0], "↑○")
            else:
                marks.setdefault(self._in_sight[-1], "↓○")
        return marks

    @property
    def _heading(self) -> Place | None:
        """A lone tree's root shares the headings' line, unless it has cells to show."""
        editor = self.instrument.editor
        return None if editor.by_runs or editor.tracks[1:] else Place(0, ROOT)

    def _order(self, row: Place) -> tuple[int, list[int]]:
        return row.layer, list(self.instrument.editor.tracks[row.layer].tree.spell(row.node))

    def _follow(self, row: Place) -> None:
        """Keep the finger on its line if it was in sight, or else bring it in at the near edge."""
        before, height, outline = self._in_sight, self.lines - 1, self.instrument.editor.outline
        margin = min(MARGIN, (height - 1) // 2)
        above = Place(row.layer, outline.head(parent := outline.tree.parent(row.node)))
        if row in before:
            line = before.index(row)
        elif above in before:
            line = before.index(above) + 1 + outline.tree.children(parent).index(row.node)
        else:
            line = 0 if before and self._order(row) < self._order(before[0]) else height
        self._show(row, min(max(line, margin), height - 1 - margin))

    def _show(self, row: Place, line: int) -> None:
        """Put a row on that line, or as near to it as leaves the window full."""
        height, tracks, heading = self.lines - 1, self.instrument.editor.tracks, self._heading
        below = list(islice(beyond(tracks, row, 1), height))
        above = list(islice(beyond(tracks, row, -1), max(line, height - 1 - len(below), 0)))
        self._in_sight = [at for at in (*reversed(above), row, *below) if at != heading][:height]

    def on_click(self, event: events.Click) -> None:
        self.redraw()
        rows, at = [self._heading, *self._in_sight], event.get_content_offset(self)
        if at is not None and self._layout and at.y < len(rows) and (row := rows[at.y]):
            track, depth = self.instrument.editor.tracks[row.layer], self._layout.depth_at(at.x)
            cell = min(track.outline.run(row.node), key=lambda n: abs(track.tree.depth(n) - depth))
            point = Act("point", "Point", MOVE, command=Command("point", cell, row.layer))
            self.app.perform(ACTS["fold"] if event.chain == 2 else point)

    def on_mouse_scroll_down(self) -> None:
        self._scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-1)

    def _scroll(self, way: int) -> None:
        self.redraw()
        if self._in_sight:
            top, tracks = self._in_sight[0], self.instrument.editor.tracks
            self._show([top, *islice(beyond(tracks, top, way), WHEEL_ROWS)][-1], 0)
            self.redraw()
