"""A sine that drops to its pitch, and the click of the beater."""

import numpy as np

from .hit import Hit, Signal
from .sources import above, noise

START_HZ = 250
END_HZ = 48
GLIDE_S = 0.05


def sound(rate: int) -> Signal:
    hit = Hit(rate, gain=0.9, decay_s=0.28)
    beater = noise(hit, above(hit, 1200), seed=37) * hit.strike(level=0.9, fall_s=0.0018)
    return hit.envelope() * np.sin(2 * np.pi * _cycles(hit.time_s)) + beater


def _cycles(time_s: Signal) -> Signal:
    """The integral of a pitch that glides exponentially and then holds."""
    gliding_s = np.minimum(time_s, GLIDE_S)
    slope = np.log(END_HZ / START_HZ) / GLIDE_S
    glide: Signal = START_HZ * np.expm1(slope * gliding_s) / slope
    return glide + END_HZ * (time_s - gliding_s)
