"""Whether a part's accents plainly put the bar lines somewhere else."""

import numpy as np
from numpy.typing import NDArray

from .metre import SIXTEENTHS, Metre
from .voicing import is_voice

LEAST_BARS = 4
MOSTLY, SELDOM = 0.6, 0.2  # as shares of the bars
BACKBEAT_SHARE = 0.45  # of the firm snares; a busier snare falls there by chance


def shift_beats(note: NDArray[np.uint8], beat: NDArray[np.float64], metre: Metre) -> float:
    """How much later the bar lines seem to lie. It is 0 unless that is plain."""
    cells = metre.beats * SIXTEENTHS
    if cells.denominator != 1 or not len(beat):
        return 0
    place = np.rint(beat * SIXTEENTHS).astype(np.int64)
    bar, cell = np.divmod(place, int(cells))
    bars = np.count_nonzero(np.diff(bar)) + 1
    is_kick = is_voice(note, "kick")
    if bars < LEAST_BARS or not is_kick.any():
        return 0

    def by_cell(chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        once = np.diff(place[chosen], prepend=-1) > 0
        return np.bincount(cell[chosen][once], minlength=int(cells))

    kick, snare = by_cell(is_kick) / bars, by_cell(is_voice(note, "snare", "clap", "rim")) / bars
    crash = by_cell(is_voice(note, "crash"))
    fits = (kick > MOSTLY) & (snare < SELDOM)  # as the first cell of the bar
    if metre.beats == 4:
        two, four = np.roll(snare, -SIXTEENTHS), np.roll(snare, -3 * SIXTEENTHS)
        fits &= (np.minimum(two, four) > MOSTLY) & (max(two[0], four[0]) < SELDOM)
        fits &= two + four > BACKBEAT_SHARE * snare.sum()
    else:  # with no backbeat to go by, the crashes must say so too
        fits &= (crash >= max(LEAST_BARS, MOSTLY * crash.sum())) & (kick[0] < SELDOM)
    if not fits.any():
        return 0
    # A backbeat fits two ways. The crashes choose, or the kicks, or else the first kick of all.
    weight = crash / LEAST_BARS + kick
    weight[cell[is_kick][0]] += SELDOM
    return int(np.argmax(weight * fits)) / SIXTEENTHS
