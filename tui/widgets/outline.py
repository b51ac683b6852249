"""The tree: a window on its rows that follows the finger, down and sideways."""

from itertools import islice

from textual import events

from ...engine.instrument import Command
from ...engine.tree import ROOT
from ...engine.tree.outline import Outline, Row
from ..acts import ACTS, MOVE, Act
from ..inks import Inks
from .canvas import Canvas, Line
from .rows import RowPainter

MARGIN = 2  # rows kept in sight beyond the finger
WHEEL_ROWS = 3


class OutlineView(Canvas, can_focus=True):
    """The root keeps the top line. Only the rows in sight are ever looked at."""

    def __init__(self) -> None:
        super().__init__()
        self.arrows = {
            "right": "move_in",
            "left": "move_out",
            "down": "next_sibling",
            "up": "previous_sibling",
            "home": "root",
        }
        self._outline: Outline | None = None
        self._in_sight: list[int] = []  # in sight, under the root's line
        self._placed_for: object = None
        self._painted_for: object = None

    def on_resize(self) -> None:
        self.instrument.editor.fit(self.size.height - 1)
        self.redraw()

    def draw(self, ink: Inks) -> list[Line]:
        editor, height = self.instrument.editor, self.lines - 1
        outline, bias = editor.outline, self.instrument.settings.bias
        is_asking = bool(self.instrument.question)  # about a branch that should be in sight
        shape = (outline, outline.version, editor.tree.version, editor.finger, height, is_asking)
        if shape != self._placed_for:
            self._placed_for = shape
            self._follow(outline, editor.finger, height)
        look = (shape, self._in_sight, bias, ink, self.columns, self.is_focused)
        if look != self._painted_for:
            self._painted_for = look
            rows: list[Row] = []
            if self._in_sight:
                rows += islice(outline.rows(self._in_sight[0], bias), height)
            self._painter = RowPainter(self.app, rows, self.columns, self.is_focused)
        ring = self.instrument.ring
        menu = editor.tree.children(ring) or editor.tree.children(ROOT)
        return self._painter.lines(self._ring_marks(outline, ring), menu)

    def _ring_marks(self, outline: Outline, ring: int) -> dict[int, str]:
        """The ring on its row, on the fold that hides it, or pointing out of the window."""
        shown = outline.shown_at(ring)
        if shown == ROOT or shown in self._in_sight or not self._in_sight:
            return {shown: "○" if shown == ring else "◌"}
        if outline.tree.spell(shown) < outline.tree.spell(self._in_sight[0]):
            return {self._in_sight[0]: "↑○"}
        return {self._in_sight[-1]: "↓○"}

    def _follow(self, outline: Outline, finger: int, height: int) -> None:
        """Keep the finger on its line if it was in sight, or else bring it in at the near edge."""
        before, self._outline = self._in_sight if outline is self._outline else [], outline
        tree, margin = outline.tree, min(MARGIN, (height - 1) // 2)
        if finger in before:
            line = before.index(finger)
        elif tree.parent(finger) in before:
            line = before.index(tree.parent(finger)) + 1
            line += tree.children(tree.parent(finger)).index(finger)
        else:
            line = 0 if before and tree.spell(finger) < tree.spell(before[0]) else height
        self._show(outline, finger, min(max(line, margin), height - 1 - margin))

    def _show(self, outline: Outline, node: int, line: int) -> None:
        """Put `node` on that line, or as near to it as leaves the window full."""
        height = self.lines - 1
        below = list(islice(outline.beyond(node, 1), height))
        above = list(islice(outline.beyond(node, -1), max(line, height - 1 - len(below), 0)))
        self._in_sight = [row for row in (*reversed(above), node, *below) if row != ROOT][:height]

    def on_click(self, event: events.Click) -> None:
        nodes = [ROOT, *self._in_sight]
        if (place := event.get_content_offset(self)) is not None and place.y < len(nodes):
            point = Act("point", "Point", MOVE, command=Command("point", nodes[place.y]))
            self.app.perform(ACTS["fold"] if event.chain == 2 else point)

    def on_mouse_scroll_down(self) -> None:
        self._scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-1)

    def _scroll(self, way: int) -> None:
        self.redraw()
        if self._outline and self._in_sight:
            top, *rest = (
                self._in_sight[0],
                *islice(self._outline.beyond(self._in_sight[0], way), WHEEL_ROWS),
            )
            self._show(self._outline, rest[-1] if rest else top, 0)
            self.redraw()
