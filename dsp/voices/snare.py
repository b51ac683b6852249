"""Two short tones for the shell, a band of noise for the wires, and the crack of the stick."""

from .hit import Hit, Signal
from .sources import above, band, noise, triangle


def sound(rate: int) -> Signal:
    hit = Hit(rate, gain=0.8, decay_s=0.18)
    shell = (triangle(hit, 180) + 0.6 * triangle(hit, 330)) * hit.layer(level=0.7, share=0.1)
    wires = noise(hit, band(hit, 1900, q=0.8), seed=2) * 1.05
    stick = noise(hit, above(hit, 3500), seed=19) * hit.strike(level=1.1, fall_s=0.0025)
    return hit.envelope() * (shell + wires) + stick
