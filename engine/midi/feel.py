"""A player's timing: how far it sits from the click, and which grid it needs."""

import numpy as np

from .metre import EIGHTHS, SIXTEENTHS, TRIPLETS
from .parts import Beats

ON_BEAT = 1 / 8  # halfway to the nearest sixteenth
NEEDED_SHARE = 0.05
EXACT_BEATS = 0.005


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
