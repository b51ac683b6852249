"""A layer as a track of a MIDI file, and how a file of ours says which strips it has."""

import re
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from ..score import Layer

LABEL = b"possibles: strips "
STRIP = rb"([a-z_]{1,20}) note (\d{1,3}) at (\d{1,3})"


class StripLabel(NamedTuple):
    """What a strip sends."""

    voice: str
    note: int
    velocity: int


class TrackLabel(NamedTuple):
    name: str
    strips: tuple[StripLabel, ...]  # by symbol

    @classmethod
    def of(cls, layer: "Layer") -> Self:
        strips = (StripLabel(s.voice, s.midi_note, s.velocity) for s in layer.strips)
        return cls(layer.name, tuple(strips))

    @property
    def label(self) -> bytes:
        """The text event that tells which strip each note is from."""
        return LABEL + ", ".join("{} note {} at {}".format(*s) for s in self.strips).encode()


def strips_from_label(text: bytes) -> tuple[StripLabel, ...] | None:
    """None for any other text. The caller judges the names and numbers, which anyone may edit."""
    if not re.fullmatch(LABEL + b", ".join([STRIP] * 4), text):
        return None
    found = re.findall(STRIP, text.removeprefix(LABEL))
    return tuple(StripLabel(voice.decode(), *map(int, numbers)) for voice, *numbers in found)
