"""Where things stand across the outline. Depth runs rightward, so by runs its columns are time."""

from dataclasses import dataclass
from itertools import islice
from typing import Self

from ...engine.instrument.editor import Editor
from ...engine.tree.odds import likeliest_run
from ...engine.tree.outline import Row

Rows = list[tuple[int, Row]]  # each with its layer

GUTTER = 4  # the ring, its arrow, the finger and a space
NAME_COLUMNS = 10  # by runs, a layer's; the trace has the same
TIME_LEFT = GUTTER + NAME_COLUMNS + 1  # where the first cell stands
SYMBOL_COLUMNS = len("▲ cowbell")
ODDS_COLUMNS, PHRASE_COLUMNS = 5, 7
FOLD_COLUMNS = 6  # kept clear after a folded row's cells


@dataclass(frozen=True)
class Columns:
    left: int  # where the glyph of the first depth in sight stands
    right: int  # where the figures begin
    step: int  # for each depth
    depths: range  # those in sight
    count: int
    bar: int
    phrase: int

    @classmethod
    def of(cls, editor: Editor, rows: Rows, columns: int, before: "Columns | None") -> Self:
        """Scrolls sideways only as far as the finger needs."""
        by_runs, per_bar = editor.by_runs, editor.score.settings.cells_per_bar
        bar = 4 if columns < 50 else 6 if columns < 56 + 30 * by_runs else 8
        bar = 16 if columns >= 90 and not by_runs else bar
        counts = [editor.tracks[layer].tree.count(row.head) for layer, row in rows]
        count = 1 + max(2, len(str(max(counts, default=0))))
        phrase = PHRASE_COLUMNS if columns >= 50 else ODDS_COLUMNS
        right = columns - bar - count - ODDS_COLUMNS - phrase
        ends = [row.depth + len(row.nodes) - 1 for _, row in rows] or [0]
        folds = [editor.tracks[layer].outline.is_folded(row.nodes[-1]) for layer, row in rows]
        if by_runs:
            for n, (layer, row) in enumerate(rows):
                run = likeliest_run(editor.tracks[layer].tree, row.nodes[-1], 0)
                ends[n] += sum(1 for _ in islice(run, columns // 2 * folds[n]))
            bars = max(-(-max(ends) // per_bar), 1)
            step, left, spare = 2, TIME_LEFT, FOLD_COLUMNS * any(folds)
            right = min(right, left + step * bars * per_bar + spare + 1)
            room = (right - left - spare) // step
        else:
            right = min(right, GUTTER + 111)
            step = 3 if right - GUTTER > 50 else 2
            left, room = GUTTER + step, (right - GUTTER - 1 - SYMBOL_COLUMNS) // step
        room, finger = max(room, 1), editor.tree.depth(editor.finger)
        ahead = min(room // 4 if by_runs else room // 2, room - 1)
        deepest = max(*ends, finger) + 2 * FOLD_COLUMNS // step * (any(folds) and not by_runs)
        first = before.depths.start if before else 1
        first = min(max(first, finger + ahead + 1 - room), finger - ahead // 2, deepest + 1 - room)
        first = max(first, 1)
        return cls(left, right, step, range(first, first + room), count, bar, phrase)

    def x(self, depth: int) -> int:
        return self.left + self.step * (depth - self.depths.start)

    def depth_at(self, x: int) -> int:
        return self.depths.start + (x - self.left) // self.step
