"""A strip for each symbol. The rest has nothing to level, so its strip only writes."""

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.widget import Widget

from ... import printable
from ...engine.instrument import Instrument
from ...engine.tree import SOUNDS, Symbol
from ..inks import Inks
from .buttons import MuteButton, WriteButton
from .canvas import Line
from .fader import Fader

SAMPLED, FALLEN_BACK = "♪", "!"


class Strips(Horizontal):
    def compose(self) -> ComposeResult:
        for symbol in Symbol:
            with Container(id=symbol.word, classes="strip panel") as strip:
                strip.border_title = symbol.word
                yield VoiceButton(symbol, strip)
                if symbol in SOUNDS:
                    yield MuteButton(symbol)
                    yield Fader("gain", symbol, "level")
                    yield Fader("pan", symbol, "pan")


def sample_mark(instrument: Instrument, symbol: Symbol) -> str:
    """Whether a voice is a sample, or should be and is not. A built-in one has no mark."""
    if symbol not in SOUNDS or not (sample := instrument.get("sample", symbol)):
        return ""
    voice = instrument.deck.voice(0, symbol)
    has_failed = voice and voice.sample == sample and voice.trouble
    return FALLEN_BACK if has_failed else SAMPLED


class VoiceButton(WriteButton):
    """It also marks a sample, and names it in the title of its strip."""

    def __init__(self, symbol: Symbol, strip: Widget) -> None:
        super().__init__(symbol)
        self._strip, self._title = strip, symbol.word

    def state(self) -> object:
        return sample_mark(self.instrument, self.symbol), self.instrument.get("sample", self.symbol)

    def face(self, ink: Inks, on: str) -> Line:
        mark, word = sample_mark(self.instrument, self.symbol), self.symbol.word
        self._entitle(mark)
        if not mark:
            return super().face(ink, on)
        marked = ink(mark, "alarm" if mark == FALLEN_BACK else "text", on=on, bold=True)
        # Where room is short, the mark takes the glyph's place and leaves the key its own.
        if len(f"k {self.symbol.glyph} {word} {mark}") > self.columns:
            return self.keyed(ink, on, [ink(f"{word} ", word, on=on), marked])
        return [*super().face(ink, on), ink(" ", on=on), marked]

    def _entitle(self, mark: str) -> None:
        title = self.symbol.word
        if mark:
            name = printable(self.instrument.get("sample", self.symbol).stem)
            title += f" {mark} {name}" if mark == SAMPLED else f" {mark} built-in, not {name}"
        if title != self._title:
            self._title = title
            self._strip.border_title = Content(title)
