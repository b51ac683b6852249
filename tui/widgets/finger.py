"""The line that names the finger's branch, so that a weight can be read before it moves."""

from ... import printable
from ...engine.score.faces import faces
from ...engine.tree import ROOT
from ...engine.tree.odds import percent, phrase_odds
from ...engine.words import counted
from ..inks import SOFT, Inks
from .canvas import Canvas, Line, clipped, width


class FingerLine(Canvas):
    def state(self) -> object:
        editor = self.instrument.editor
        return editor.tree.version, editor.finger, editor.by_runs, editor.score.settings

    def draw(self, ink: Inks) -> list[Line]:
        editor = self.instrument.editor
        tree, finger, line = editor.tree, editor.finger, [ink("  ■ ", "finger")]
        if editor.sheets[1:]:
            line += [ink(clipped(printable(editor.layer.name), 16)), ink(" · ", strength=SOFT)]
        ways = len(tree.children(finger))
        onward = f"{counted(ways, 'way')} on" if ways or finger == ROOT else "ends here"
        if finger == ROOT:
            return [[*line, ink("root"), ink(f" · {onward}", strength=SOFT)]]
        settings, looks = editor.score.settings, faces(editor.layer)
        bar, cell = divmod(tree.depth(finger) - 1, settings.cells_per_bar)
        facts = f" · weight {tree.count(finger)}"
        if looks.count(looks[symbol := tree.symbol(finger)]) > 1:  # nothing else tells them apart
            facts = f" (strip {symbol + 1}){facts}"
        if editor.by_runs:  # the row spells the motif already
            odds = phrase_odds(tree, editor.hand.phrase, settings.bias_of(editor.focus))
            facts += f" · in a phrase of {percent(odds)}"
        else:
            facts += f" · {onward}"
        place = f" · bar {bar + 1}, cell {cell + 1}"
        facts += place if self.columns >= 56 else f" · {bar + 1}:{cell + 1}"
        room = max(self.columns - len(facts) - width(line), 1)
        symbols = [tree.symbol(finger)] if editor.by_runs else tree.spell(finger)[-room - 1 :]
        *earlier, last = [looks[symbol] for symbol in symbols]
        spelt, name = (
            [ink(f"{its.label} ", its.hue) for its in earlier],
            ink(last.label, last.hue, bold=True),
        )
        if width([*spelt, name]) > room:
            spelt = [*(ink(its.glyph, its.hue) for its in earlier), ink(" ")]
        if earlier and (excess := width([*spelt, name]) - room) > 0:
            spelt = [ink("…", strength=SOFT), *spelt[excess + 1 :]]
        return [[*line, *spelt, name, ink(facts, strength=SOFT)]]
