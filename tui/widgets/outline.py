"""The trees: a window on their rows that follows the finger, down and sideways."""

from itertools import islice

from textual import events

from ...engine.instrument import Command
from ...engine.instrument.sheets import Place, beyond
from ...engine.tree import ROOT
from ..acts import ACTS, MOVE, Act
from ..inks import Inks
from .canvas import Canvas, Line
from .columns import Columns, RowFacts
from .lesson import lesson
from .rows import headings, paint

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
        self._rows: list[RowFacts] = []
        self._rows_for: object = None
        self._framed_for: object = None
        self._headings: tuple[object, Line] = None, []

    def on_resize(self) -> None:
        self.instrument.editor.fit(self.size.height - 1)
        self.app.woken.set()

    def draw(self, ink: Inks) -> list[Line]:
        editor, is_focused = self.instrument.editor, self.is_focused
        at = self._arrange()
        rings = [self.instrument.ring(sheet.tree) for sheet in editor.sheets]
        marks, menus = self._ring_marks(rings), []
        for sheet, ring in zip(editor.sheets, rings, strict=True):
            menu = sheet.tree.children(ring) or sheet.tree.children(ROOT)
            menus.append(menu if menu[1:] or not at.by_runs else [])
        mark = marks.get(root, "") if (root := self._heading) else None
        if (look := (self._framed_for, ink, mark, is_focused)) != self._headings[0]:
            self._headings = look, headings(ink, at, editor, self._in_sight, mark, is_focused)
        lines = [self._headings[1]]
        for place, facts in zip(self._in_sight, self._rows, strict=True):
            mark, is_lit = marks.get(place, ""), place.node in menus[place.layer]
            finger = editor.finger if facts.is_ours and editor.finger in facts.row.nodes else None
            node = rings[place.layer] if mark and at.by_runs else None
            is_top = at.by_runs and len(editor.sheets) > 1 and place == self._in_sight[0]
            lines.append(paint(ink, at, facts, mark, node, finger, is_lit, is_focused, is_top))
        return lines if editor.score.motifs else lines + lesson(self.app)

    def _arrange(self) -> Columns:
        """Choose the rows and the columns in sight, doing again only what a change has undone."""
        editor, settings = self.instrument.editor, self.instrument.settings
        versions = [(sheet.outline.version, sheet.tree.version) for sheet in editor.sheets]
        shape = editor.sheets, editor.by_runs, versions, editor.focus
        is_asking = bool(self.instrument.question)  # about a branch that should be in sight
        if (placing := (*shape, editor.finger, is_asking, self.lines)) != self._placed_for:
            if shape[:2] != self._placed_for[:2]:
                self._in_sight, self._layout = [], None
            self._placed_for = placing
            self._follow(Place(editor.focus, editor.outline.head(editor.finger)))
        if (shown := (shape, self._in_sight, settings)) != self._rows_for:
            self._rows_for, self._rows = shown, []
            while rest := self._in_sight[len(self._rows) :]:
                layer, top = rest[0]
                rows = islice(
                    editor.sheets[layer].outline.rows(top, settings.bias_of(layer)), len(rest)
                )
                self._rows += [RowFacts.of(editor, layer, row) for row in rows]
        if (frame := (shown, placing, self.columns)) != self._framed_for or not self._layout:
            self._framed_for, first = frame, self._layout.depths.start if self._layout else 1
            self._layout = Columns.of(editor, self._rows, self.columns, first)
        return self._layout

    def _ring_marks(self, rings: list[int]) -> dict[Place, str]:
        """Each ring on its row, on the fold that hides it, or pointing out of the window."""
        marks, sheets = {}, self.instrument.editor.sheets
        for layer, ring in enumerate(rings):
            outline = sheets[layer].outline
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
        return None if editor.by_runs or editor.sheets[1:] else Place(0, ROOT)

    def _order(self, row: Place) -> tuple[int, list[int]]:
        return row.layer, list(self.instrument.editor.sheets[row.layer].tree.spell(row.node))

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
        height, sheets, heading = self.lines - 1, self.instrument.editor.sheets, self._heading
        below = list(islice(beyond(sheets, row, 1), height))
        above = list(islice(beyond(sheets, row, -1), max(line, height - 1 - len(below), 0)))
        self._in_sight = [at for at in (*reversed(above), row, *below) if at != heading][:height]

    def on_click(self, event: events.Click) -> None:
        self.redraw()
        rows, at = [self._heading, *self._in_sight], event.get_content_offset(self)
        if at is not None and self._layout and at.y < len(rows) and (row := rows[at.y]):
            sheet, depth = self.instrument.editor.sheets[row.layer], self._layout.depth_at(at.x)
            cell = sheet.outline.nearest(row.node, depth)
            point = Act("point", "Point", MOVE, command=Command("point", cell, row.layer))
            self.app.perform(ACTS["fold"] if event.chain == 2 else point)

    def on_mouse_scroll_down(self) -> None:
        self._scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-1)

    def _scroll(self, way: int) -> None:
        self.redraw()
        if self._in_sight:
            top, sheets = self._in_sight[0], self.instrument.editor.sheets
            self._show([top, *islice(beyond(sheets, top, way), WHEEL_ROWS)][-1], 0)
            self.redraw()
