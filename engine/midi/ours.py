"""The layers of a file that we wrote, for as long as its notes are still theirs."""

import numpy as np

from ...dsp.voices import VOICES
from ..score import MAX_LAYERS, Layer, Strip
from .bars import NO_STRIP, STRIPS, Bytes, Deal, Placed
from .tracks import Sound, Track

PLAIN = (Track.of(Layer()),)  # what a file with no labels on its tracks was written from


def still_fit(tracks: tuple[Track, ...], track: Bytes, note: Bytes, velocity: Bytes) -> bool:
    """Whether labels that anyone may have edited make layers, and name every note."""
    sounds = [sound for each in tracks for sound in each.sounds]
    return (
        0 < len(tracks) <= MAX_LAYERS
        and all(s.voice in VOICES and s.note < 128 and 0 < s.velocity < 128 for s in sounds)
        and bool((_strips(tracks)[track, note, velocity] != NO_STRIP).all())
    )


def deal_back(tracks: tuple[Track, ...], track: Bytes, notes: Placed) -> Deal:
    layers = tuple(Layer(each.name, tuple(map(strip_of, each.sounds))) for each in tracks)
    return Deal(layers, _strips(tracks)[track, notes.note, notes.velocity], np.zeros_like(track))


def _strips(tracks: tuple[Track, ...]) -> Bytes:
    """By track, note and velocity. Of two strips that send the same, the first has it."""
    table = np.full((MAX_LAYERS + 1, 128, 128), NO_STRIP, np.uint8)
    for layer, each in enumerate(tracks):
        for symbol, sound in reversed(list(enumerate(each.sounds))):
            table[layer, sound.note, sound.velocity] = layer * STRIPS + symbol
    return table


def strip_of(sound: Sound) -> Strip:
    note = None if sound.note == VOICES[sound.voice].note else sound.note
    return Strip(voice=sound.voice, velocity=sound.velocity, note=note)
