"""Skins and wood: a few modes that ring, under the noise of the stick or the hand."""

from typing import NamedTuple

import numpy as np

from .hit import Hit, Signal, together
from .sources import TOP_OF_RATE, hiss


class Body(NamedTuple):
    modes: tuple[tuple[float, float, float], ...]  # ratio to the pitch, level, share of the decay
    bend: float  # how sharp a blow stretches the skin, as a share of the pitch
    bend_s: float
    slap_hz: float
    slap_level: float
    slap_s: float


# A skin's modes stand near 1.5, 2 and 2.6 times its pitch, and a bar's second at 2.76.
TOM = Body(
    ((1, 1, 1), (1.52, 0.4, 0.45), (2.03, 0.3, 0.3), (2.61, 0.2, 0.2)), 0.4, 0.045, 1100, 1.3, 0.29
)
CONGA = Body(
    ((1, 1, 1), (1.49, 0.4, 0.5), (1.98, 0.3, 0.4), (2.9, 0.2, 0.25)), 0.08, 0.01, 1800, 1.2, 0.04
)
RIM = Body(((1, 0.8, 1), (2.3, 0.9, 0.7), (3.7, 1, 0.6), (5.6, 0.5, 0.4)), 0, 1, 2000, 3.6, 0.14)
CLAVE = Body(((1, 1, 1), (2.76, 0.15, 0.3)), 0, 1, 2600, 0.9, 0.06)


def sound(body: Body, pitch_hz: float, rate: int, *, gain: float, decay_s: float) -> Signal:
    time_s = Hit(rate, gain, decay_s).time_s
    cycles = pitch_hz * (time_s - body.bend * body.bend_s * np.expm1(-time_s / body.bend_s))
    parts = [hiss(Hit(rate, gain * body.slap_level, body.slap_s), body.slap_hz, q=0.7, seed=5)]
    for ratio, level, share in body.modes:
        if ratio * pitch_hz < TOP_OF_RATE * rate:
            envelope = Hit(rate, gain * level, decay_s * share).envelope()
            parts.append(envelope * np.sin(2 * np.pi * ratio * cycles[: len(envelope)]))
    return together(*parts)
