"""Hi-hats and the ride: a plate's many modes, under a hiss that dies sooner."""

from typing import NamedTuple

from .hit import Hit, Signal, together
from .sources import band, hiss, partials


class Plate(NamedTuple):
    ring_hz: float
    ring_q: float
    apart_hz: float  # between its modes: the wider, the more it rings and the less it hisses
    hiss_hz: float
    hiss_level: float
    seed: int


HATS = Plate(6500, 0.8, 35, 8500, 1.1, seed=11)
SHUT_HATS = Plate(3500, 0.5, 35, 6500, 1.0, seed=11)  # the foot, which has no stick's edge
RIDE = Plate(3600, 0.7, 45, 8000, 1.8, seed=3)


def sound(plate: Plate, rate: int, *, gain: float, decay_s: float, hiss_s: float) -> Signal:
    hit = Hit(rate, gain, decay_s)
    ring = partials(hit, band(hit, plate.ring_hz, plate.ring_q), plate.seed, plate.apart_hz)
    wash = hiss(Hit(rate, gain * plate.hiss_level, hiss_s), plate.hiss_hz, q=1.2, seed=plate.seed)
    return together(hit.envelope() * ring, wash)
