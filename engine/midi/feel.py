"""A player's timing: how far it sits from the click, and which grid it needs."""

import numpy as np
from numpy.typing import NDArray

from .metre import EIGHTHS, SIXTEENTHS, TRIPLETS

Beats = NDArray[np.float64]
ON_BEAT = 1 / 8  # halfway to the nearest sixteenth
NEEDED_SHARE = 0.05
EXACT_BEATS = 0.005
SWUNG = (0.57, 0.72)  # of a beat: swing flattens as the tempo rises, but this is not straight
SWING_SPREAD, SWUNG_SHARE = 0.1, 0.6


def lag_beats(beat: Beats) -> float:
    """How late the hits on the beat typically are. Early is negative."""
    lag = 0.0
    for _ in range(3):  # each pass centres the window better on a player far from the click
        late = _late(beat - lag, 1)
        near = late[abs(late) < ON_BEAT]
        lag += float(np.median(near)) if len(near) else 0.0
    return lag


def swings(beat: Beats) -> bool:
    """Whether the hits between the beats lie on triplets more than on sixteenths."""
    between = beat[abs(_late(beat, 1)) > ON_BEAT]
    triplets = int(np.sum(abs(_late(between, TRIPLETS)) < abs(_late(between, SIXTEENTHS))))
    return 2 * triplets > len(between) and _needed(triplets, beat, TRIPLETS)


def rides_swung(beat: Beats, is_cymbal: NDArray[np.bool_]) -> bool:
    """Whether the cymbal's notes between the beats gather near two thirds, whatever else is played.

    They are timed from its own notes on the beat, as a ride may sit behind the drums.
    """
    phase = (beat[is_cymbal] - lag_beats(beat[is_cymbal])) % 1
    between = phase[abs(phase - 0.5) < 0.5 - ON_BEAT]
    if len(between) <= NEEDED_SHARE * len(beat):
        return False
    middle = float(np.percentile(between, 50, method="lower"))
    gathered = np.mean(abs(between - middle) < SWING_SPREAD) > SWUNG_SHARE
    return bool(gathered) and SWUNG[0] < middle < SWUNG[1]


def straight_grid(beat: Beats) -> int:
    between = np.count_nonzero(abs(_late(beat, EIGHTHS)) > ON_BEAT)
    return SIXTEENTHS if _needed(int(between), beat, SIXTEENTHS) else EIGHTHS


def _needed(hits: int, beat: Beats, cells_per_beat: int) -> bool:
    """A player's few strays do not call for a finer grid. A sequencer has no strays."""
    exact = (abs(_late(beat, cells_per_beat)) < EXACT_BEATS).all()
    return hits > (0 if exact else NEEDED_SHARE * len(beat))


def _late(beat: Beats, cells_per_beat: int) -> Beats:
    """Each hit's distance from the nearest cell, in beats."""
    return beat - np.rint(beat * cells_per_beat) / cells_per_beat
