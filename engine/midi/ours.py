"""The layers of a file that we wrote, for as long as its notes are still theirs."""

import numpy as np

from ...dsp.voices import VOICES
from ..score import MAX_LAYERS, Layer, Strip
from .bars import NO_STRIP, STRIPS, Bytes, Deal, Placed
from .tracks import StripLabel, TrackLabel

PLAIN = (TrackLabel.of(Layer()),)  # what a file with no labels on its tracks was written from


def still_fit(tracks: tuple[TrackLabel, ...], track: Bytes, note: Bytes, velocity: Bytes) -> bool:
    """Whether labels that anyone may have edited make layers, and name every note."""
    strips = [strip for each in tracks for strip in each.strips]
    return (
        0 < len(tracks) <= MAX_LAYERS
        and all(s.voice in VOICES and s.note < 128 and 0 < s.velocity < 128 for s in strips)
        and bool((_strips(tracks)[track, note, velocity] != NO_STRIP).all())
    )


def deal_back(tracks: tuple[TrackLabel, ...], track: Bytes, notes: Placed) -> Deal:
    layers = tuple(Layer(each.name, tuple(map(strip_of, each.strips))) for each in tracks)
    return Deal(layers, _strips(tracks)[track, notes.note, notes.velocity], np.zeros_like(track))


def _strips(tracks: tuple[TrackLabel, ...]) -> Bytes:
    """By track, note and velocity. Of two strips that send the same, the first has it."""
    table = np.full((MAX_LAYERS + 1, 128, 128), NO_STRIP, np.uint8)
    for layer, each in enumerate(tracks):
        for symbol, strip in reversed(list(enumerate(each.strips))):
            table[layer, strip.note, strip.velocity] = layer * STRIPS + symbol
    return table


def strip_of(strip: StripLabel) -> Strip:
    note = None if strip.note == VOICES[strip.voice].note else strip.note
    return Strip(voice=strip.voice, velocity=strip.velocity, note=note)
