"""Which of a kit's notes become which of the four sounds, and which are too soft to count."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tree import Symbol


class Drum(NamedTuple):
    name: str
    symbol: Symbol
    notes: tuple[int, ...]
    ghost: float = 1 / 3  # of a full stroke on this drum: a firm kick may read 45, a snare 120


# General MIDI, with the hi-hat edges (22, 26) and floor tom rim (58) of Roland's kits.
# Of two hits in one cell, the earlier row wins.
DRUMS = (
    Drum("crash", Symbol.CRASH, (49, 52, 55, 57)),
    Drum("snare, clap", Symbol.SNARE, (38, 39, 40), ghost=1 / 2),
    Drum("kick", Symbol.KICK, (35, 36)),
    Drum("cross-stick", Symbol.SNARE, (37,)),
    Drum("high toms", Symbol.COWBELL, (47, 48, 50)),
    Drum("low toms", Symbol.KICK, (41, 43, 45, 58)),
    Drum("cowbell, ride bell, agogo, claves, blocks", Symbol.COWBELL, (53, 56, 67, 68, 75, 76, 77)),
    Drum("high hand drums", Symbol.SNARE, (60, 62, 63, 65)),
    Drum("low hand drums", Symbol.KICK, (61, 64, 66)),
    Drum("ride", Symbol.COWBELL, (51, 59)),
    Drum("open hi-hat", Symbol.COWBELL, (26, 46)),
    Drum("closed hi-hat", Symbol.COWBELL, (22, 42)),
    Drum("pedal hi-hat", Symbol.REST, (44,)),
    Drum("other percussion", Symbol.REST, ()),
)
CRASH, CLOSED_HAT, PEDAL_HAT, OTHER = 0, *range(len(DRUMS) - 3, len(DRUMS))
SYMBOL_OF_DRUM = np.array([drum.symbol for drum in DRUMS], np.uint8)
DRUM_OF_NOTE = np.full(256, OTHER, np.uint8)
for row, drum in enumerate(DRUMS):
    DRUM_OF_NOTE[list(drum.notes)] = row

FULL_PERCENTILE = 95
GHOST_OF_KIT = 1 / 6  # a pad that only ever answers this softly was shaken, not struck
RIDDEN_BEATS = 1.25


def is_ghost(drum: NDArray[np.uint8], velocity: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Whether each hit is far softer than a full stroke on its drum, or on the kit."""
    full = np.zeros(len(DRUMS))
    for row in np.flatnonzero(np.bincount(drum)):
        full[row] = np.percentile(velocity[drum == row], FULL_PERCENTILE, method="higher")
    softest = np.maximum(full * [row.ghost for row in DRUMS], full.max() * GHOST_OF_KIT)
    return np.asarray(velocity < softest[drum])


def ranks(drum: NDArray[np.uint8], beat: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Each hit's claim on its cell, lowest first. A crash that keeps time gives way."""
    (crashes,) = np.nonzero(drum == CRASH)
    rank = drum.copy()
    rank[crashes[1:][np.diff(beat[crashes]) < RIDDEN_BEATS]] = CLOSED_HAT
    return rank
