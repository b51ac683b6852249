"""The TR-808's six clashing squares, of which only the top is kept, under a wash of noise."""

from .hit import Hit, Signal
from .sources import above, band, noise, squares

PITCHES_HZ = (205.3, 304.4, 369.6, 522.7, 540, 800)
TRIM: float = 10 ** (-12 / 20)


def sound(rate: int) -> Signal:
    hit = Hit(rate, gain=0.6, decay_s=0.9)
    ping = squares(hit, PITCHES_HZ, band(hit, 7000, q=1.2)) * hit.layer(level=1, share=0.08)
    shimmer = squares(hit, PITCHES_HZ, above(hit, 5000)) * 0.72
    wash = noise(hit, above(hit, 6000), seed=4) * hit.layer(level=0.45, share=0.8)
    return TRIM * hit.envelope() * (ping + shimmer + wash)
