"""How a row of the tree looks. Its bar is the weight as written; its edge is the odds now."""

from itertools import islice

from ...engine.tree import ROOT, Symbol
from ...engine.tree.odds import likeliest_run, percent
from ...engine.tree.outline import Row, rail
from ..base import BaseApp
from ..inks import FAINT, SOFT
from .canvas import Line, width

GUTTER = 4  # the ring, its arrow, the finger and a space
NAME_COLUMNS = len("▲ cowbell")
ODDS_COLUMNS, PHRASE_COLUMNS = 5, 7
FOLD_COLUMNS = 10  # kept clear for a folded row's run


def shade(odds: float) -> float:
    """How brightly to draw an edge."""
    return 0.3 + 0.7 * odds


class RowPainter:
    """Paints one set of rows, and remembers each line for as long as its marks stay the same."""

    def __init__(self, app: BaseApp, rows: list[Row], columns: int, is_focused: bool) -> None:
        editor = app.instrument.editor
        self._app, self._ink, self._rows = app, app.inks, rows
        self._tree, self._outline, self._finger = editor.tree, editor.outline, editor.finger
        self._finger_ground = "finger" if is_focused else None
        self._painted: dict[tuple[int, str, bool], Line] = {}
        self._bar_columns = 4 if columns < 50 else 6 if columns < 56 else 8 if columns < 90 else 16
        self._count_columns = 1 + max(2, *(len(str(self._tree.count(r.node))) for r in rows), 0)
        self._phrase_columns = PHRASE_COLUMNS if columns >= 50 else ODDS_COLUMNS
        figures = self._bar_columns + self._count_columns + ODDS_COLUMNS + self._phrase_columns
        self._tree_columns = min(columns - GUTTER - figures - 1, 110)
        self._indent = 3 if self._tree_columns >= 50 else 2
        self._levels = max((self._tree_columns - NAME_COLUMNS) // self._indent, 1)
        self._skipped = self._levels_to_skip()

    def _levels_to_skip(self) -> int:
        """Scroll sideways only if the rows need it, and never so far as to lose the finger."""
        depths = {row.node: len(row.rails) for row in self._rows} or {ROOT: 0}
        folds = [depth for node, depth in depths.items() if self._outline.is_folded(node)]
        deepest = max(*depths.values(), max(folds, default=0) + FOLD_COLUMNS // self._indent)
        anchor = depths.get(self._finger, min(depths.values()))
        return max(
            0,
            min(deepest - self._levels, max(anchor - self._levels // 2, min(depths.values()) - 1)),
        )

    def lines(self, marks: dict[int, str], menu: list[int]) -> list[Line]:
        lines = [self._root(marks.get(ROOT, ""))]
        for row in self._rows:
            key = (row.node, marks.get(row.node, ""), row.node in menu)
            if key not in self._painted:
                self._painted[key] = self._row(row, *key[1:])
            lines.append(self._painted[key])
        return lines if len(self._tree) else lines + self._lesson()

    def _gutter(self, node: int, mark: str, on: str | None) -> Line:
        finger = "■ " if node == self._finger else "  "
        return [self._ink(f"{mark:>2}", on=on), self._ink(finger, "finger", on=on)]

    def _root(self, mark: str) -> Line:
        ink, on = self._ink, self._finger_ground if self._finger == ROOT else None
        is_cut_off = self._rows and self._outline.neighbour(self._rows[0].node, -1) != ROOT
        is_cut_short = self._rows and self._outline.neighbour(self._rows[-1].node, 1) is not None
        more = "↑" * bool(is_cut_off) + "↓" * bool(is_cut_short)
        name = "root" + f"  {more} more" * bool(more) + f"  ← {self._skipped}" * bool(self._skipped)
        weight = f"{' weight':<{self._bar_columns + self._count_columns}}"
        phrase = "phrase" if self._phrase_columns == PHRASE_COLUMNS else "all"
        headings = f" {weight}{'odds':>{ODDS_COLUMNS}}{phrase:>{self._phrase_columns}}"
        return [
            *self._gutter(ROOT, mark, on),
            ink(name[: self._tree_columns].ljust(self._tree_columns), strength=SOFT, on=on),
            ink(headings, strength=SOFT, on=on),
        ]

    def _row(self, row: Row, mark: str, is_lit: bool) -> Line:
        ink, tree, node = self._ink, self._tree, row.node
        on, hue = self._finger_ground if node == self._finger else None, tree.symbol(node).word
        line = self._branch(row, on, is_lit)
        line.append(ink(" " * (self._tree_columns - width(line) + 1), on=on))
        is_choice = len(tree.children(tree.parent(node))) > 1
        phrase = percent(row.reach) if tree.size(node) == 1 else ""
        return [
            *self._gutter(node, mark, on),
            *line,
            ink(f"{tree.count(node):>{self._count_columns - 1}} ", strength=SOFT, on=on),
            ink(self._bar(node).ljust(self._bar_columns), hue, 1 if is_choice else 0.45, on=on),
            ink(f"{percent(row.odds):>{ODDS_COLUMNS}}", strength=1 if is_choice else FAINT, on=on),
            ink(f"{phrase:>{self._phrase_columns}}", on=on, bold=True),
        ]

    def _branch(self, row: Row, on: str | None, is_lit: bool) -> Line:
        """Rails, edge and name. A row that lies beyond either side is held at that side."""
        ink, symbol = self._ink, self._tree.symbol(row.node)
        level, gap = len(row.rails) - self._skipped, " " * (self._indent - 1)
        rails = row.rails[self._skipped : -1][: self._levels - 1]
        line = [ink(rail(odds) + gap, strength=shade(odds) * SOFT, on=on) for odds in rails]
        if 0 < level <= self._levels:
            edge = row.edge + row.edge[-1] * (self._indent - 2)
        else:
            edge = f"‹{gap}" if level <= 0 else f"›{gap}"
        line.append(ink(edge, symbol.word, shade(row.odds), on=on))
        line.append(ink(f"{symbol.glyph} {symbol.word}", symbol.word, on="menu" if is_lit else on))
        if self._outline.is_folded(row.node):
            line += self._run(row.node, self._tree_columns - width(line), on)
        return line

    def _run(self, node: int, columns: int, on: str | None) -> Line:
        """What a folded row stands for: its likeliest run, and how many motifs are inside."""
        ink, inside = self._ink, f" +{self._tree.size(node) - 1:,}"
        room = columns - 3 - len(inside)
        if room < 4:
            room, inside = columns - 3, ""
        if room < 1:
            return [ink(" ▸", strength=SOFT, on=on)]
        bias = self._app.instrument.settings.bias
        run = list(islice(likeliest_run(self._tree, node, bias), room + 1))
        glyphs = [ink(symbol.glyph, symbol.word, 0.8, on=on) for symbol in run]
        if len(run) > room:
            glyphs[room - 1 :] = [ink("…", strength=SOFT, on=on)]
        return [ink(" ▸ ", strength=SOFT, on=on), *glyphs, ink(inside, strength=0.45, on=on)]

    def _bar(self, node: int) -> str:
        """A cell for each unit of weight, unless the heaviest sibling needs a smaller scale."""
        tree = self._tree
        heaviest = max(map(tree.count, tree.children(tree.parent(node))))
        cells = tree.count(node) * min(1, self._bar_columns / heaviest)
        return "▆" * round(cells) or "▏"

    def _lesson(self) -> list[Line]:
        ink, key, margin = self._ink, self._app.keymap.key, " " * GUTTER
        keys = {symbol: key(f"write_{symbol.word}") for symbol in Symbol}
        example = " ".join(keys[s] for s in (Symbol.KICK, Symbol.REST, Symbol.SNARE, Symbol.REST))
        return [
            [],
            [ink(f"{margin}Nothing is written. Type a phrase:")],
            [],
            *(
                [ink(f"{margin}  {keys[s]}  ", bold=True), ink(f"{s.glyph} {s.word}", s.word)]
                for s in Symbol
            ),
            [],
            [ink(f"{margin}Try "), ink(example, bold=True), ink(f", then {key('play')}.")],
            [ink(f"{margin}To branch, go ← and type another.", strength=SOFT)],
        ]
