"""What the whole tree is likely to say, exactly, under the present bias."""

from ...engine.score.faces import Face, faces
from ...engine.tree import Symbol
from ...engine.tree.odds import Statistics, percent
from ...engine.words import bar_text, counted
from ..inks import FAINT, SOFT, Inks
from .canvas import Canvas, Line


class FiguresView(Canvas):
    def state(self) -> tuple[Statistics | None, int, list[Face]]:
        editor = self.instrument.editor
        return self.instrument.figures.of(editor.tree), len(editor.tree), faces(editor.layer)

    def draw(self, ink: Inks) -> list[Line]:
        figures, motifs, looks = self.state()
        number, _, noun = counted(motifs, "motif").partition(" ")
        facts = [(number, noun)]
        if figures:
            is_wide = self.columns >= 24
            cells = f"{figures.phrase_cells:.{figures.phrase_cells < 99.95:d}f}"
            facts.append((cells, "cells a phrase" if self.columns >= 19 else "cells long"))
            facts.append((percent(figures.on_bar), "keep to the bar" if is_wide else "on the bar"))
        lines = [[ink(f"{figure:>4} "), ink(text, strength=SOFT)] for figure, text in facts]
        if not figures:
            return lines
        if self.lines < len(lines) + len(Symbol):  # no room for bars
            shares = [
                ink(f"{percent(figures.shares[s]):>4}{looks[s].glyph}", looks[s].hue)
                for s in Symbol
            ]
            return [*lines, shares[:3], shares[3:]]
        if self.lines > len(lines) + len(Symbol):
            lines.append([])
        for symbol in Symbol:
            name = f" {looks[symbol].glyph} " + f"{looks[symbol].short_label:<8}" * is_wide
            room, share = self.columns - len(name) - 4, figures.shares[symbol]
            bar = bar_text(share / max(*figures.shares, 0.5), room)
            lines.append(
                [
                    ink(f"{percent(share):>4}", strength=1 if share else FAINT),
                    ink(name + bar, looks[symbol].hue, 1 if share else FAINT),
                ]
            )
        return lines
