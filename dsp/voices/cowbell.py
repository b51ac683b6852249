"""The TR-808's pair of squares, through a bright band that dies early and a low one that stays."""

from .hit import Hit, Signal
from .sources import band, squares

PITCHES_HZ = (540, 800)


def sound(rate: int) -> Signal:
    hit = Hit(rate, gain=0.75, decay_s=0.15)
    clank = squares(hit, PITCHES_HZ, band(hit, 3800, q=2.5)) * hit.layer(level=1.25, share=0.2)
    body = squares(hit, PITCHES_HZ, band(hit, 1200, q=1)) * 0.3
    return hit.envelope() * (clank + body)
