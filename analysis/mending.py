"""Takes off a one-shot what its recording added: an offset, and hiss before the hit. NumPy only."""

import numpy as np

from .blocks import ONSET_SHARE_OF_PEAK, find_onset
from .stimulus import Samples

LONGEST_HISS_S = 2.0
SHORTEST_HISS_S = 0.004
RISES = (0.1, 0.03, 0.01)  # shares of the peak at which the hit may be said to have come
HISS_OF_RISE = 0.2
STEADY = 1.4  # the most that the parts of something steady differ by, as a ratio
FAINTEST_PEAK, FAINT_PEAK = 1e-3, 0.03  # -60 and -30 dBFS


def mend(table: Samples, rate: float) -> Samples:
    """A (channels, frames) one-shot with no offset, from where its hit starts.

    A faint one is raised, or the gate would take the silence round a short hit for its level.
    """
    table = without_offset(table)
    level = np.abs(table).max(axis=0, initial=0)
    peak = float(level.max(initial=0))
    start = find_onset([level], peak)
    table = table[:, start + _hiss_frames(level[start:], peak, rate) :]
    return table * (FAINT_PEAK / peak) if FAINTEST_PEAK <= peak < FAINT_PEAK else table


def without_offset(table: Samples) -> Samples:
    """Less what each channel settles on. Its plain mean would count a kick's first swing."""
    sounding = np.asarray((table != 0).any(axis=0))  # an editor pads with zeros, not the offset
    start, stop = int(sounding.argmax()), sounding.tobytes().rfind(1) + 1
    if not (eighth := (stop - start) // 8):
        return table
    late = table[:, stop - 4 * eighth : stop].reshape(len(table), 4, eighth).mean(axis=2)
    settled = late[:, 2:].mean(axis=1, keepdims=True)
    is_steady = (abs(late - settled) < abs(settled) * (STEADY - 1)).all(axis=1, keepdims=True)
    offset = settled * is_steady
    if not offset.any():
        return table
    mended = table.copy()
    mended[:, start:stop] -= offset
    # A file that is nothing but an offset is left for the gate to name.
    return mended if abs(mended).max() > ONSET_SHARE_OF_PEAK * abs(offset).max() else table


def _hiss_frames(level: Samples, peak: float, rate: float) -> int:
    """How long a steady floor lasts before the hit. A slow attack has none, since it grows."""
    for share in RISES:
        rise = int(np.argmax(level >= share * peak))
        if rise < SHORTEST_HISS_S * rate:
            break
        first, second = level[: rise // 2], level[rise // 2 : rise]
        floor = first.mean()
        if floor < HISS_OF_RISE * share * peak and 1 / STEADY < second.mean() / floor < STEADY:
            return len(first) + int(
                np.argmax(level[len(first) :] > min(8 * floor, level[rise] / 2))
            )
    return 0
