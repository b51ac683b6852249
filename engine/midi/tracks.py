"""A layer as a track of a MIDI file, and how a file of ours says which strips it has."""

import re
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from ..score import Layer

LABEL = b"possibles: strips "
SOUND = rb"([a-z_]{1,20}) note (\d{1,3}) at (\d{1,3})"


class Sound(NamedTuple):
    """What a strip sends."""

    voice: str
    note: int
    velocity: int


class Track(NamedTuple):
    name: str
    sounds: tuple[Sound, ...]  # by symbol

    @classmethod
    def of(cls, layer: "Layer") -> Self:
        return cls(layer.name, tuple(Sound(s.voice, s.midi_note, s.velocity) for s in layer.strips))

    @property
    def label(self) -> bytes:
        """The text event that tells which strip each note is from."""
        return LABEL + ", ".join("{} note {} at {}".format(*s) for s in self.sounds).encode()


def sounds_from_label(text: bytes) -> tuple[Sound, ...] | None:
    """None for any other text. The caller judges the names and numbers, which anyone may edit."""
    if not re.fullmatch(LABEL + b", ".join([SOUND] * 4), text):
        return None
    found = re.findall(SOUND, text.removeprefix(LABEL))
    return tuple(Sound(voice.decode(), int(note), int(velocity)) for voice, note, velocity in found)
