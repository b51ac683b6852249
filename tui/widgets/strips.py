"""The focused layer's strips. The rest has nothing to level, so its strip only writes."""

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content

from ... import printable
from ...engine.instrument import Instrument
from ...engine.score import Strip
from ...engine.score.faces import Face, faces
from ...engine.tree import SOUNDS, Symbol
from ..base import Component
from ..inks import Inks
from .buttons import Button, MuteButton
from .canvas import Line
from .fader import Fader

SAMPLED, FALLEN_BACK = "♪", "!"


class Strips(Horizontal, Component):
    _titled_for: object = None

    def compose(self) -> ComposeResult:
        for symbol in Symbol:
            with Container(id=symbol.word, classes="strip panel"):
                yield WriteButton(symbol)
                if symbol in SOUNDS:
                    yield MuteButton(symbol)
                    yield Fader("gain", symbol, "level")
                    yield Fader("pan", symbol, "pan")

    def retitle(self) -> None:
        layer = self.instrument.heard_layer
        marks = [sample_mark(self.instrument, symbol) for symbol in Symbol]
        if self._titled_for == (state := (layer.strips, marks)):
            return
        self._titled_for = state
        strips = zip(self.children, (*layer.strips, Strip()), faces(layer), marks, strict=False)
        for panel, strip, face, mark in strips:
            title = face.label + f" {strip.velocity}" * (strip.velocity != Strip.velocity)
            if strip.sample:
                title += (
                    f" {mark} {'built-in, not ' * (mark != SAMPLED)}{printable(strip.sample.stem)}"
                )
            if Content(title).markup != panel.border_title:
                panel.border_title = Content(title)


def sample_mark(instrument: Instrument, symbol: Symbol) -> str:
    """Whether a voice is a sample, or should be and is not. A built-in one has no mark."""
    if symbol not in SOUNDS or not (sample := instrument.heard_layer.strips[symbol].sample):
        return ""
    voice = instrument.deck.voice(instrument.editor.focus, symbol)
    return FALLEN_BACK if voice and voice.sample == sample and voice.trouble else SAMPLED


class WriteButton(Button):
    def __init__(self, symbol: Symbol) -> None:
        super().__init__(f"write_{symbol.word}", less="step_back")
        self.symbol = symbol

    @property
    def hint(self) -> str:  # type: ignore[override]
        return f"enter or → writes {self.state()[0].label}, ← steps back"

    def state(self) -> tuple[Face, str]:
        face = faces(self.instrument.editor.layer)[self.symbol]
        return face, sample_mark(self.instrument, self.symbol)

    def face(self, ink: Inks, on: str) -> Line:
        """Where room is short the name is cut, and then the glyph gives way, but not the key."""
        (glyph, label, short, hue), mark = self.state()
        names = f"{glyph} {label}", f"{glyph} {short}", short
        name = next((n for n in names if len(f"k {n} {mark}".rstrip()) <= self.columns), short)
        marked = [ink(f" {mark}", "alarm" if mark == FALLEN_BACK else "text", on=on, bold=True)]
        return self.keyed(ink, on, [ink(name, hue, on=on), *marked * bool(mark)])
