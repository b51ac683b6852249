"""What a strip is called and how it is drawn: by its voice, and by whether it is soft."""

from functools import cache
from typing import NamedTuple

from ...dsp.voices import VOICES
from .settings import SOFT_VELOCITY, Layer


class Face(NamedTuple):
    glyph: str
    label: str
    short_label: str
    hue: str  # the voice's name


REST = Face("·", "rest", "rest", "rest")


def face(voice: str | None, velocity: int) -> Face:
    return _face(voice, velocity < SOFT_VELOCITY) if voice else REST


def faces(layer: Layer) -> list[Face]:
    """By symbol, the rest too."""
    return [*(_face(strip.voice, strip.is_soft) for strip in layer.strips), REST]


@cache
def _face(name: str, is_soft: bool) -> Face:
    voice = VOICES[name]
    glyph = voice.soft_glyph if is_soft else voice.glyph
    return Face(glyph, "soft " * is_soft + voice.label, voice.short_label, name)
