"""Everything in a score but its trees. Fields are named as the score file names them."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from ...dsp.voices import VOICES
from ..tree import SOUNDS

Item = TypeVar("Item")

MAX_LAYERS = 4
MAX_NAME_CHARACTERS = 40
FULL_VELOCITY = 100  # at which a voice has its own level
SOFT_VELOCITY = 75  # a strip under this is 5 dB down or more, and is shown as soft
RANGES: dict[str, tuple[float, float]] = {
    "bpm": (40, 240),
    "bias": (-1, 1),
    "cells_per_beat": (2, 4),
    "cells_per_bar": (1, 64),
    "gain": (0, 1.5),
    "pan": (-1, 1),
    "velocity": (1, 127),
    "note": (0, 127),
    "master": (0, 1),
    "drive": (0, 1),
    "glue": (0, 1),
    "reverb": (0, 1),
}

# Keys that we do not know: the path to each from its record, and its value as the file spelt it.
Extra = tuple[tuple[tuple[str, ...], bytes], ...]


@dataclass(frozen=True)
class Strip:
    gain: float = 1.0
    mute: bool = False
    pan: float = 0.0
    sample: Path | None = None  # absolute here; relative to the score in its file
    voice: str = ""  # its layer fills in the default
    velocity: int = FULL_VELOCITY
    note: int | None = None  # for MIDI, where it is not the config's or the voice's own
    extra: Extra = ()

    @property
    def level(self) -> float:
        """The fader's gain, as heard."""
        return 0.0 if self.mute else self.gain

    @property
    def is_soft(self) -> bool:
        return self.velocity < SOFT_VELOCITY

    @property
    def midi_note(self) -> int:
        """In a MIDI file, which no config changes."""
        return VOICES[self.voice].note if self.note is None else self.note


def fit_name(text: str) -> str:
    """A layer's name as a file can hold it: short, and with nothing that drives a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text[:MAX_NAME_CHARACTERS])


@dataclass(frozen=True)
class Layer:
    """All of a layer but its tree. It always has a strip for each sounding symbol."""

    name: str = "drums"
    strips: tuple[Strip, ...] = ()
    bias: float | None = None  # None follows the score's
    mute: bool = False
    extra: Extra = ()

    def __post_init__(self) -> None:
        given = (*self.strips, *[Strip()] * (len(SOUNDS) - len(self.strips)))
        strips = (
            strip if strip.voice else replace(strip, voice=sound.word)
            for sound, strip in zip(SOUNDS, given, strict=True)
        )
        object.__setattr__(self, "strips", tuple(strips))
        object.__setattr__(self, "name", fit_name(self.name))

    @classmethod
    def of(cls, name: str, strips: list[tuple[str, int]]) -> Self:
        """From each strip's voice and velocity."""
        return cls(name, tuple(Strip(voice=voice, velocity=velocity) for voice, velocity in strips))

    def __hash__(self) -> int:
        return hash(self.name)  # quick, for the screen's caches

    def level(self, symbol: int) -> float:
        """A strip's fader as heard, under the layer's mute."""
        return 0.0 if self.mute else self.strips[symbol].level


@dataclass(frozen=True)
class Settings:
    bpm: float = 120
    bias: float = 0.0
    cells_per_beat: int = 2
    cells_per_bar: int = 8
    layers: tuple[Layer, ...] = (Layer(),)
    master: float = 0.9
    drive: float = 0.0
    glue: float = 0.65
    reverb: float = 0.15
    rest: Strip = Strip()  # format 1 has one for the rest, which does nothing
    extra: Extra = ()

    @property
    def cell_s(self) -> float:
        return 60 / self.bpm / self.cells_per_beat

    @property
    def strips(self) -> tuple[Strip, ...]:
        """The first layer's."""
        return self.layers[0].strips

    def bias_of(self, layer: int) -> float:
        return self.bias if (own := self.layers[layer].bias) is None else own

    def get(self, name: str, symbol: int | None = None, layer: int | None = None) -> Any:
        """One setting by name: the score's, a layer's, or a strip's, by default in the first."""
        if symbol is not None:
            return getattr(self.layers[layer or 0].strips[symbol], name)
        return getattr(self if layer is None else self.layers[layer], name)

    def set(
        self, name: str, value: Any, symbol: int | None = None, layer: int | None = None
    ) -> Self:
        """These settings with one changed, and held inside its range."""
        if name in RANGES and value is not None:
            low, high = RANGES[name]
            value = min(max(round(value, 6) + 0, low), high)  # adding 0 turns -0.0 into 0.0
        if symbol is not None:
            strips = self.layers[layer := layer or 0].strips
            name, value = "strips", _with(strips, symbol, replace(strips[symbol], **{name: value}))
        if layer is not None:
            changed = replace(self.layers[layer], **{name: value})
            name, value = "layers", _with(self.layers, layer, changed)
        return replace(self, **{name: value})


def _with(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
