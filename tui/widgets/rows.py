"""How a row of a tree looks. Its bar is the weight as written; its edge is the odds now."""

from itertools import islice

from rich.segment import Segment

from ... import printable
from ...engine.instrument.editor import Editor
from ...engine.instrument.tracks import Place, beyond
from ...engine.score.faces import faces
from ...engine.tree import ROOT, Tree
from ...engine.tree.odds import likeliest_run, percent
from ...engine.tree.outline import Row, rail
from ...engine.words import counted, ruler
from ..inks import FAINT, SOFT, Inks
from .canvas import Line, clipped, width
from .columns import GUTTER, ODDS_COLUMNS, PHRASE_COLUMNS, Columns, Rows

FOLDED, MUTED = 0.5, 0.4  # strengths


def shade(odds: float) -> float:
    """How brightly to draw an edge."""
    return 0.3 + 0.7 * odds


class RowPainter:
    """Paints one set of rows, and remembers each line for as long as its marks stay the same."""

    def __init__(self, editor: Editor, ink: Inks, at: Columns, is_focused: bool, rows: Rows):
        self._editor, self._ink, self._at, self._rows = editor, ink, at, rows
        self._settings, self._is_focused = editor.score.settings, is_focused
        self._faces = [faces(layer) for layer in self._settings.layers]
        self._has_root_rows = editor.by_runs or len(editor.tracks) > 1
        self._painted: dict[object, Line] = {}

    def lines(self, rings: list[int], marks: dict[Place, str]) -> list[Line]:
        editor, menus = self._editor, []
        for track, ring in zip(editor.tracks, rings, strict=True):
            menu = track.tree.children(ring) or track.tree.children(ROOT)
            menus.append(menu if menu[1:] or not editor.by_runs else [])
        mark = "" if self._has_root_rows else marks.get(Place(0, ROOT), "")
        lines = [self._painted.get(mark) or self._painted.setdefault(mark, self._headings(mark))]
        for layer, row in self._rows:
            mark = marks.get(Place(layer, row.head), "")
            look = mark, rings[layer] if mark else None, row.head in menus[layer]
            if (key := (layer, row.head, *look)) not in self._painted:
                self._painted[key] = self._row(layer, row, *look)
            lines.append(self._painted[key])
        return lines

    def _gutter(self, mark: str, has_finger: bool) -> tuple[Line, str | None]:
        """And the ground of the whole line."""
        on = "finger" if has_finger and self._is_focused else None
        finger = self._ink("■ " if has_finger else "  ", "finger", on=on)
        return [self._ink(f"{mark:>2}", on=on), finger], on

    def _headings(self, mark: str) -> Line:
        ink, at, editor, settings = self._ink, self._at, self._editor, self._settings
        line, on = self._gutter(mark, not self._has_root_rows and editor.finger == ROOT)
        more = ""
        for arrow, way, (layer, row) in zip(
            "↑↓", (-1, 1), self._rows[:1] + self._rows[-1:], strict=False
        ):
            found = next(beyond(editor.tracks, Place(layer, row.head), way), None)
            more += arrow * bool(found and (self._has_root_rows or found.node != ROOT))
        skipped = at.depths.start - 1
        if editor.by_runs:
            motifs = counted(editor.score.motifs, "motif")
            name = f"← bar {skipped // settings.cells_per_bar + 1}" if skipped else motifs
            name = f"{more:>3} {name}" if len(name) + 4 < at.left else f"{more}{name}"
            line = [ink(clipped(name, at.left).ljust(at.left), strength=SOFT)]
            cells = range(skipped, at.depths.stop - 1)
            marks = ruler(cells, settings.cells_per_beat, settings.cells_per_bar)
            for cell, beat in zip(cells, marks, strict=True):
                is_bar_line = not cell % settings.cells_per_bar
                strength = 1 if is_bar_line else FAINT if beat == "." else SOFT
                line.append(ink(f"{beat} ", strength=strength, bold=is_bar_line))
        else:
            name = "root" * (not self._has_root_rows) + f"  {more} more" * bool(more)
            line.append(ink(name + f"  ← {skipped}" * bool(skipped), strength=SOFT, on=on))
        phrase = "phrase" if at.phrase == PHRASE_COLUMNS else "all"
        headings = f"{' weight':<{at.bar + at.count}}{'odds':>{ODDS_COLUMNS}}{phrase:>{at.phrase}}"
        return [*self._padded(line, at.right, on), ink(headings, strength=SOFT, on=on)]

    def _row(self, layer: int, row: Row, mark: str, ring: int | None, is_lit: bool) -> Line:
        editor, ink, at = self._editor, self._ink, self._at
        tree, finger = editor.tracks[layer].tree, editor.finger if layer == editor.focus else None
        line, on = self._gutter(mark, finger in row.nodes)
        heard = MUTED if self._settings.layers[layer].mute else 1
        if row.head == ROOT:
            line += self._name(layer, finger == ROOT, on)
        else:
            line = self._edge(line, row, self._faces[layer][tree.symbol(row.head)].hue, on)
        last_depth = row.depth + len(row.nodes) - 1
        for depth, node in enumerate(row.nodes, row.depth):
            if node != ROOT and (depth in at.depths or not editor.by_runs):
                face = self._faces[layer][tree.symbol(node)]
                ground = "menu" if is_lit and node == row.head else on
                if editor.by_runs:
                    ground = "cursor" if node == finger else "ring" if node == ring else ground
                    self._padded(line, at.x(depth), on)
                text = face.glyph if editor.by_runs else f"{face.glyph} {face.label}"
                line.append(ink(text, face.hue, heard, on=ground))
        if editor.by_runs and last_depth >= max(at.depths.stop, row.depth):
            self._padded(line, at.x(at.depths.stop) - 1, on).append(ink("›", strength=SOFT, on=on))
        is_folded, reach = editor.tracks[layer].outline.is_folded(row.nodes[-1]), row.reach
        if is_folded:
            self._fold(line, layer, row.nodes[-1], on)
        phrase = (
            percent(reach) if is_folded or (tree.size(row.nodes[-1]) == 1 and len(tree)) else ""
        )
        return [
            *self._padded(line, at.right, on),
            *self._figures(layer, tree, row, on),
            ink(
                f"{phrase:>{at.phrase}}",
                "text",
                SOFT if is_folded else 1,
                on=on,
                bold=not is_folded,
            ),
        ]

    def _name(self, layer: int, has_finger: bool, on: str | None) -> Line:
        is_ours, at = layer == self._editor.focus, self._at
        room = (at.left - 1 if self._editor.by_runs else at.right - 1) - GUTTER
        name = clipped(printable(self._settings.layers[layer].name), room)
        on = "cursor" if has_finger and self._editor.by_runs else on
        return [self._ink(name, "finger" if is_ours else "text", on=on, bold=is_ours)]

    def _edge(self, line: Line, row: Row, hue: str, on: str | None) -> Line:
        """Rails and edge. Those that lie beyond either side are held there, so no fork is lost."""
        ink, at = self._ink, self._at
        rightmost = at.x(at.depths.stop - 1) - at.step
        crowded = GUTTER + self._editor.by_runs  # where those from the left stand, side by side
        for depth, odds in row.rails:
            x = at.x(depth) - at.step if depth >= at.depths.start else max(width(line), crowded)
            if (
                width(line)
                <= x
                < (rightmost if depth >= at.depths.start else at.left - at.step - 1)
            ):
                self._padded(line, x, on).append(ink(rail(odds), "text", shade(odds) * SOFT, on=on))
        x, edge = at.x(row.depth) - at.step, row.edge + row.edge[-1] * (at.step - 2)
        if row.depth < at.depths.start:
            x = max(width(line), crowded)
            edge = edge[0] + edge[-1] * (at.left - x - 2) + "‹"
        elif row.depth >= at.depths.stop:
            x, edge = rightmost, edge if self._editor.by_runs else edge[:-1] + "›"
        return [*self._padded(line, x, on), ink(edge, hue, shade(row.odds), on=on)]

    def _fold(self, line: Line, layer: int, end: int, on: str | None) -> None:
        """What a folded row stands for: its likeliest run, and how many motifs are inside."""
        ink, at, tree = self._ink, self._at, self._editor.tracks[layer].tree
        inside, depth, by_runs = f" +{tree.size(end) - 1:,}", tree.depth(end), self._editor.by_runs
        if by_runs:
            self._padded(line, min(at.x(depth) + 1, at.right - 2), on)
        line.append(ink("▸" if by_runs else " ▸ ", strength=SOFT, on=on))
        room = at.depths.stop - 1 - depth if by_runs else at.right - width(line) - len(inside) - 1
        run = likeliest_run(tree, end, self._settings.bias_of(layer))
        for below, node in enumerate(islice(run, max(room, 0)), depth + 1):
            if not by_runs or below in at.depths:
                face = self._faces[layer][tree.symbol(node)]
                self._padded(line, at.x(below) * by_runs, on)
                line.append(ink(face.glyph, face.hue, FOLDED if by_runs else 0.8, on=on))
        if width(line) + len(inside) < at.right:
            line.append(ink(inside, strength=0.45, on=on))

    def _figures(self, layer: int, tree: Tree, row: Row, on: str | None) -> Line:
        ink, at, node = self._ink, self._at, row.head
        if node == ROOT:  # which has no weight, so its layer's state stands here
            own, room = self._settings.layers[layer], at.count + at.bar + ODDS_COLUMNS
            words = [" muted"] * own.mute + [f" bias {own.bias or 0:+.2f}"] * (own.bias is not None)
            text = clipped("".join(words), room).ljust(room)
            return [ink(text, "alarm" if own.mute else "text", SOFT, on=on)]
        # A cell for each unit of weight, unless the heaviest sibling needs a smaller scale.
        counts = [tree.count(branch) for branch in tree.children(tree.parent(node))]
        bar = "▆" * round(tree.count(node) * min(1, at.bar / max(counts))) or "▏"
        hue, is_choice = self._faces[layer][tree.symbol(node)].hue, len(counts) > 1
        return [
            ink(f"{tree.count(node):>{at.count - 1}} ", strength=SOFT, on=on),
            ink(bar.ljust(at.bar), hue, 1 if is_choice else 0.45, on=on),
            ink(f"{percent(row.odds):>{ODDS_COLUMNS}}", strength=1 if is_choice else FAINT, on=on),
        ]

    def _padded(self, line: Line, x: int, on: str | None) -> Line:
        """The same line, with blanks added up to that column or, at the figures, cut back to it."""
        if (gap := x - width(line)) > 0:
            line.append(self._ink(" " * gap, on=on))
        elif gap and x == self._at.right:
            line[:] = Segment.adjust_line_length(line, max(x, 0))
        return line
