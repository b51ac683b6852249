"""The clap and the shaker: noise alone, shaped in time."""

import numpy as np

from .hit import Hit, Signal
from .sources import band, noise

PALMS = ((0, 1), (0.009, 0.85), (0.019, 0.9))  # when each pair of hands meets, and how hard
PALM_S = 0.003  # in which one falls to about a third
SWING_S = 0.028  # the seeds gather before they land


def clap(rate: int, *, gain: float, decay_s: float) -> Signal:
    """Three pairs of hands that do not quite agree, and then all the rest."""
    hit = Hit(rate, gain, decay_s)
    level = hit.envelope() * _rise(hit.time_s - PALMS[-1][0], 0.008)
    for at_s, force in PALMS:
        since_s = np.maximum(hit.time_s - at_s, 0)
        level += gain * force * _rise(since_s, 0.0005) * np.exp(-since_s / PALM_S)
    level[-1] = 0  # the palms never quite die
    low, high = band(hit, 1100, q=1.6), band(hit, 2600, q=1.1)
    return level * noise(hit, lambda hz: low(hz) + 0.18 * high(hz) ** 2, seed=8)


def shaker(rate: int, *, gain: float, decay_s: float) -> Signal:
    hit = Hit(rate, gain, decay_s)
    seeds = band(hit, 6000, q=1.1)
    level = hit.envelope() * _rise(hit.time_s, SWING_S)
    return level * noise(hit, lambda hz: seeds(hz) ** 2, seed=6)


def _rise(time_s: Signal, over_s: float) -> Signal:
    return np.sin(np.pi / 2 * np.clip(time_s / over_s, 0, 1)) ** 2
