"""A strip for each symbol. The rest has nothing to level, so its strip only writes."""

from textual.app import ComposeResult
from textual.containers import Container, Horizontal

from ...engine.tree import SOUNDS, Symbol
from .buttons import MuteButton, WriteButton
from .canvas import Desk
from .fader import Fader


class Strips(Horizontal):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk

    def compose(self) -> ComposeResult:
        for symbol in Symbol:
            with Container(id=symbol.word, classes="strip panel") as strip:
                strip.border_title = symbol.word
                yield WriteButton(self._desk, symbol)
                if symbol in SOUNDS:
                    yield MuteButton(self._desk, symbol)
                    yield Fader(self._desk, "gain", symbol, "level")
                    yield Fader(self._desk, "pan", symbol, "pan")
