"""A kit in one layer: which notes become which of its four sounds, and which are too soft."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..score import Layer
from ..tree import Symbol
from .bars import Deal, Placed


class Drum(NamedTuple):
    name: str
    symbol: Symbol
    notes: tuple[int, ...]
    ghost: float = 1 / 3  # of a full stroke on this drum: a firm kick may read 45, a snare 120


# Of two hits in one cell, the earlier row wins.
DRUMS = (
    Drum("snare, clap", Symbol.SNARE, (38, 39, 40), ghost=1 / 2),
    Drum("crash", Symbol.CRASH, (49, 52, 55, 57)),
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
CRASH, CLOSED_HAT, PEDAL_HAT, OTHER = 1, *range(len(DRUMS) - 3, len(DRUMS))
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


def deal_to_one(notes: Placed, beats: list[NDArray[np.float64]]) -> Deal:
    """`beats` has the notes' times, part by part. A crash that keeps time gives way."""
    drum, beat = DRUM_OF_NOTE[notes.note], np.concatenate(beats)
    part = np.repeat(np.arange(len(beats)), list(map(len, beats)))
    (crashes,) = np.nonzero(drum == CRASH)
    rank = drum.copy()
    is_ridden = (np.diff(beat[crashes]) < RIDDEN_BEATS) & (np.diff(part[crashes]) == 0)
    rank[crashes[1:][is_ridden]] = CLOSED_HAT
    return Deal((Layer(),), SYMBOL_OF_DRUM[drum], rank)
