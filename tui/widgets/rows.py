"""How a row of a tree looks. Its bar is the weight as written; its edge is the odds now."""

from functools import lru_cache

from rich.segment import Segment

from ... import printable
from ...engine.instrument.editor import Editor
from ...engine.instrument.sheets import Place, beyond
from ...engine.score.faces import faces
from ...engine.tree import ROOT
from ...engine.tree.odds import percent
from ...engine.tree.outline import Row, rail
from ...engine.words import counted, ruler
from ..inks import FAINT, SOFT, Inks
from .canvas import Line, clipped
from .columns import GUTTER, NAME_COLUMNS, ODDS_COLUMNS, PHRASE_COLUMNS, Columns, RowFacts

FOLDED, MUTED = 0.5, 0.4  # strengths


def shade(odds: float) -> float:
    """How brightly to draw an edge."""
    return round(0.3 + 0.7 * odds, 2)


class _Pen:
    """Writes a line from left to right, on one ground."""

    def __init__(self, ink: Inks, mark: str, has_finger: bool, is_focused: bool) -> None:
        self.line, self.x, self._ink = Line(), 0, ink
        self._on = "finger" if has_finger and is_focused else None
        self.put(f"{mark:>2}")
        self.put("■ " if has_finger else "  ", "finger")

    def put(
        self, text: str, hue: str = "text", strength: float = 1, on: str = "", bold: bool = False
    ) -> None:
        self.line.append(segment := self._ink(text, hue, strength, on=on or self._on, bold=bold))
        self.x += len(text) if text.isascii() or len(text) == 1 else segment.cell_length

    def pad(self, x: int) -> None:
        if x > self.x:
            self.put(" " * (x - self.x))

    def stop(self, x: int) -> None:
        """Pad it, or cut it back."""
        if self.x > x:
            self.line, self.x = Segment.adjust_line_length(self.line, max(x, 0)), x
        self.pad(x)


def headings(
    ink: Inks, at: Columns, editor: Editor, rows: list[Place], mark: str | None, is_focused: bool
) -> Line:
    """With a `mark`, for the ring, this line is the root's too."""
    settings, skipped, more = editor.score.settings, at.depths.start - 1, ""
    pen = _Pen(ink, mark or "", mark is not None and editor.finger == ROOT, is_focused)
    for arrow, way, row in zip("↑↓", (-1, 1), rows[:1] + rows[-1:], strict=False):
        found = next(beyond(editor.sheets, row, way), None)
        more += arrow * bool(found and (mark is None or found.node != ROOT))
    if at.by_runs:
        per_beat, per_bar = settings.cells_per_beat, settings.cells_per_bar
        motifs = counted(editor.score.motifs, "motif")
        name = f"← bar {skipped // per_bar + 1}" if skipped else motifs
        pen.stop(0)
        name = f"{more:>3} {name}" if len(name) + GUTTER < at.left else f"{more}{name}"
        pen.put(clipped(name, at.left).ljust(at.left), strength=SOFT)
        cells = range(skipped, at.depths.stop - 1)
        for cell, beat in zip(cells, ruler(cells, per_beat, per_bar), strict=True):
            is_bar_line = not cell % per_bar
            strength = 1 if is_bar_line else FAINT if beat == "." else SOFT
            pen.put(f"{beat} ", strength=strength, bold=is_bar_line)
    else:
        name = "root" * (mark is not None) + f"  {more} more" * bool(more)
        pen.put(name + f"  ← {skipped}" * bool(skipped), strength=SOFT)
    pen.stop(at.right)
    phrase = "phrase" if at.phrase == PHRASE_COLUMNS else "all"
    words = f"{' weight':<{at.bar + at.digits}}{'odds':>{ODDS_COLUMNS}}{phrase:>{at.phrase}}"
    pen.put(words, strength=SOFT)
    return pen.line


@lru_cache(1024)
def paint(
    ink: Inks,
    at: Columns,
    facts: RowFacts,
    mark: str,
    ring: int | None,
    finger: int | None,
    is_lit: bool,
    is_focused: bool,
    is_top: bool,
) -> Line:
    """`ring` and `finger` are nodes, if they are in this row. It is lit if the ring may go here."""
    row, layer, looks = facts.row, facts.layer, faces(facts.layer)
    pen = _Pen(ink, mark, finger is not None, is_focused)
    if row.head == ROOT:
        name = clipped(printable(layer.name), (at.left if at.by_runs else at.right) - 1 - GUTTER)
        on = "cursor" if finger == ROOT and at.by_runs else ""
        pen.put(name, "finger" if facts.is_ours else "text", on=on, bold=facts.is_ours)
    else:
        leftmost = row.rails[0][0] if row.rails else row.depth
        if is_top and leftmost >= at.depths.start:  # its layer's own row has scrolled away
            name = clipped(printable(layer.name), NAME_COLUMNS - 1)
            pen.put(name, "finger" if facts.is_ours else "text", SOFT)
        _edge(pen, at, row, looks[facts.symbols[0]].hue)
    for depth, (node, symbol) in enumerate(zip(row.nodes, facts.symbols, strict=True), row.depth):
        face, on = looks[symbol], "menu" if is_lit and node == row.head else ""
        if node != ROOT and not at.by_runs:
            pen.put(f"{face.glyph} {face.label}", face.hue, MUTED if layer.mute else 1, on)
        elif node != ROOT and depth in at.depths:
            on = "cursor" if node == finger else "ring" if node == ring else on
            pen.pad(at.x(depth))
            pen.put(
                face.glyph, "text" if on == "ring" else face.hue, MUTED if layer.mute else 1, on
            )
    if at.by_runs and row.depth + len(row.nodes) > at.depths.stop:
        pen.pad(at.x(at.depths.stop) - 1)
        pen.put("›", strength=SOFT)
    if facts.inside:
        _fold(pen, at, facts)
    pen.stop(at.right)
    _figures(pen, at, facts)
    return pen.line


def _edge(pen: _Pen, at: Columns, row: Row, hue: str) -> None:
    """Rails and edge. Those that lie beyond either side are held there, so no fork is lost."""
    rightmost, first = at.x(at.depths.stop - 1) - at.step, at.depths.start
    pen.pad(GUTTER + at.by_runs)
    for depth, odds in row.rails:
        x = at.x(depth) - at.step if depth >= first else pen.x
        if x < (rightmost if depth >= first else at.left - at.step - 1):
            pen.pad(x)
            pen.put(rail(odds), strength=shade(odds) * SOFT)
    edge = row.edge + row.edge[-1] * (at.step - 2)
    if row.depth < first:
        edge = edge[0] + edge[-1] * (at.left - pen.x - 2) + "‹"
    elif row.depth >= at.depths.stop and not at.by_runs:
        edge = edge[:-1] + "›"
    pen.pad(min(at.x(row.depth) - at.step, rightmost))
    pen.put(edge, hue, shade(row.odds))


def _fold(pen: _Pen, at: Columns, facts: RowFacts) -> None:
    """What a folded row stands for: its likeliest run, and how many motifs are inside."""
    inside, looks = f" +{facts.inside:,}", faces(facts.layer)
    first = facts.row.depth + len(facts.row.nodes)
    pen.pad(min(at.x(first) - 1, at.right - 2) * at.by_runs)
    pen.put("▸" if at.by_runs else " ▸ ", strength=SOFT)
    for depth, symbol in enumerate(facts.likeliest, first):
        if depth in at.depths if at.by_runs else pen.x + len(inside) + 1 < at.right:
            pen.pad(at.x(depth) * at.by_runs)
            pen.put(looks[symbol].glyph, looks[symbol].hue, FOLDED if at.by_runs else 0.8)
    if pen.x + len(inside) < at.right:
        pen.put(inside, strength=0.45)


def _figures(pen: _Pen, at: Columns, facts: RowFacts) -> None:
    row, layer, is_choice = facts.row, facts.layer, facts.row.odds < 1
    if row.head == ROOT:  # which has no weight, so its layer's state stands here
        room = at.digits + at.bar + ODDS_COLUMNS
        bias = "" if layer.bias is None else f" {layer.bias:+.2f}"
        words = (" muted" if layer.mute else " bias" * bool(bias)) + bias
        pen.put(clipped(words, room).ljust(room), "alarm" if layer.mute else "text", SOFT)
    else:
        # A cell for each unit of weight, unless the heaviest sibling needs a smaller scale.
        bar = "▆" * round(facts.weight * min(1, at.bar / facts.heaviest)) or "▏"
        pen.put(f"{facts.weight:>{at.digits - 1}} ", strength=SOFT)
        pen.put(bar.ljust(at.bar), faces(layer)[facts.symbols[0]].hue, 1 if is_choice else 0.45)
        pen.put(f"{percent(row.odds):>{ODDS_COLUMNS}}", strength=1 if is_choice else FAINT)
    phrase = percent(row.reach) if facts.inside or facts.is_end else ""
    pen.put(f"{phrase:>{at.phrase}}", strength=SOFT if facts.inside else 1, bold=facts.is_end)
