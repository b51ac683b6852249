"""What the outline shows of a row, and where things stand across it. Depth runs rightward."""

from itertools import islice
from typing import NamedTuple, Self

from ...engine.instrument.editor import Editor
from ...engine.score import Layer
from ...engine.tree import ROOT
from ...engine.tree.odds import likeliest_run
from ...engine.tree.outline import Row

GUTTER = 4  # the ring, its arrow, the finger and a space
NAME_COLUMNS = 10  # by runs, a layer's; the trace has the same
SYMBOL_COLUMNS = len("▲ cowbell")
ODDS_COLUMNS, PHRASE_COLUMNS = 5, 7
FOLD_COLUMNS = 6  # kept clear after a folded row's cells
FOLD_CELLS = 64  # shown of its likeliest run, at most


class RowFacts(NamedTuple):
    """All that a row's drawing depends on, so that one which has not changed is not drawn again."""

    row: Row
    layer: Layer
    is_ours: bool  # its layer has the finger
    symbols: tuple[int, ...]
    weight: int
    heaviest: int  # among it and its siblings
    is_end: bool  # of a phrase
    inside: int  # how many motifs its fold hides
    likeliest: tuple[int, ...]  # and the likeliest run among those

    @classmethod
    def of(cls, editor: Editor, layer: int, row: Row) -> Self:
        settings, sheet, end = editor.score.settings, editor.sheets[layer], row.nodes[-1]
        tree, inside = sheet.tree, (sheet.tree.size(end) - 1) * sheet.outline.is_folded(end)
        run = likeliest_run(tree, end, settings.bias_of(layer))
        return cls(
            row,
            settings.layers[layer],
            layer == editor.focus,
            tuple(map(tree.symbol, row.nodes)),
            tree.count(row.head),
            tree.count(tree.heaviest(tree.parent(row.head)) or ROOT),
            tree.size(end) == 1 and end != ROOT,
            inside,
            tuple(map(tree.symbol, islice(run, FOLD_CELLS))) if inside else (),
        )


class Columns(NamedTuple):
    by_runs: bool  # then they are time
    left: int  # where the glyph of the first depth in sight stands
    right: int  # where the figures begin
    step: int  # for each depth
    depths: range  # those in sight
    digits: int  # these three are the widths of figures
    bar: int
    phrase: int

    @classmethod
    def of(cls, editor: Editor, rows: list[RowFacts], columns: int, first: int) -> Self:
        """Scrolls sideways from the depth `first` only as far as the finger needs."""
        by_runs, per_bar = editor.by_runs, editor.score.settings.cells_per_bar
        bar = 4 if columns < 50 else 6 if columns < 56 + 30 * by_runs else 8
        bar = 16 if columns >= 90 and not by_runs else bar
        digits = 1 + max(2, len(str(max((facts.weight for facts in rows), default=0))))
        phrase = PHRASE_COLUMNS if columns >= 50 else ODDS_COLUMNS
        right = columns - bar - digits - ODDS_COLUMNS - phrase
        spare = FOLD_COLUMNS * any(facts.inside for facts in rows)
        ends = (f.row.depth + len(f.symbols) - 1 + len(f.likeliest) * by_runs for f in rows)
        deepest = max(ends, default=0)
        if by_runs:
            step, left = 2, GUTTER + NAME_COLUMNS + 1
            right = min(right, left + step * max(-(-deepest // per_bar), 1) * per_bar + spare + 1)
            room = (right - left - spare - 1) // step
        else:
            right = min(right, GUTTER + 111)
            step = 3 if right - GUTTER > 50 else 2
            left, room = GUTTER + step, (right - GUTTER - 1 - SYMBOL_COLUMNS) // step
            deepest += 2 * spare // step
        room, finger = max(room, 1), editor.tree.depth(editor.finger)
        ahead = room // 4 if by_runs else room // 2
        first = max(first, finger + ahead + 1 - room)
        first = max(min(first, finger - ahead // 2, max(deepest, finger) + 1 - room), 1)
        return cls(by_runs, left, right, step, range(first, first + room), digits, bar, phrase)

    def x(self, depth: int) -> int:
        return self.left + self.step * (depth - self.depths.start)

    def depth_at(self, x: int) -> int:
        return self.depths.start + (x - self.left) // self.step
