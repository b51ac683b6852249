"""The line that names the finger's branch, so that a weight can be read before it moves."""

from ...engine.tree import ROOT
from ...engine.words import counted
from ..inks import SOFT, Inks
from .canvas import Canvas, Line, width


class FingerLine(Canvas):
    def state(self) -> object:
        editor = self.instrument.editor
        return editor, editor.finger, editor.tree.version, self.instrument.settings.cells_per_bar

    def draw(self, ink: Inks) -> list[Line]:
        tree, finger = self.instrument.editor.tree, self.instrument.editor.finger
        ways = len(tree.children(finger))
        onward = f"{counted(ways, 'way')} on" if ways or finger == ROOT else "ends here"
        marker = ink("  ■ ", "finger")
        if finger == ROOT:
            return [[marker, ink("root"), ink(f" · {onward}", strength=SOFT)]]
        bar, cell = divmod(tree.depth(finger) - 1, self.instrument.settings.cells_per_bar)
        facts = f" · weight {tree.count(finger)} · {onward}"
        place = f" · bar {bar + 1}, cell {cell + 1}"
        facts += place if self.columns >= 56 else f" · {bar + 1}:{cell + 1}"
        room = max(self.columns - len(facts) - marker.cell_length, 1)
        *earlier, last = tree.spell(finger)[-room - 1 :]
        spelt = [ink(f"{symbol.word} ", symbol.word) for symbol in earlier]
        name = ink(last.word, last.word, bold=True)
        if width([*spelt, name]) > room:
            spelt = [*(ink(symbol.glyph, symbol.word) for symbol in earlier), ink(" ")]
        if (excess := width([*spelt, name]) - room) > 0:
            spelt = [ink("…", strength=SOFT), *spelt[excess + 1 :]]
        return [[marker, *spelt, name, ink(facts, strength=SOFT)]]
