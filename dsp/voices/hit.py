"""The clock and the envelopes of one hit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]  # (frames,), or (variants, frames) where it holds noise

ATTACK_S = 0.003
ENVELOPE_FLOOR = 1e-4
STRIKE_FLOOR = 1e-5
LAYER_FALL_DB = 56
CLOSE_S = 0.002  # takes the envelope from its floor to true silence


@dataclass(frozen=True)
class Hit:
    rate: int
    gain: float
    decay_s: float

    @property
    def length_s(self) -> float:
        return ATTACK_S + self.decay_s

    @cached_property
    def time_s(self) -> Signal:
        return np.arange(round(self.length_s * self.rate), dtype=np.float64) / self.rate

    def envelope(self) -> Signal:
        """Exponentially up to the gain, and exponentially back."""
        corners = np.log([ENVELOPE_FLOOR, self.gain, ENVELOPE_FLOOR])
        curve: Signal = np.exp(np.interp(self.time_s, [0, ATTACK_S, self.length_s], corners))
        return curve * np.minimum(1, self.time_s[::-1] / CLOSE_S)

    def layer(self, level: float, share: float) -> Signal:
        """The level of a part that dies within its share of the hit, inside the envelope."""
        fall_db = LAYER_FALL_DB * self.time_s / (share * self.length_s)
        return level * 10 ** (-fall_db / 20)

    def strike(self, level: float, fall_s: float) -> Signal:
        """The level of the beater. It goes outside the envelope, whose attack would swallow it."""
        falling_s = self.time_s[self.time_s < fall_s]
        curve = np.zeros_like(self.time_s)
        curve[: len(falling_s)] = self.gain * level * (STRIKE_FLOOR / level) ** (falling_s / fall_s)
        return curve


def together(*parts: Signal) -> Signal:
    """The sum of parts that start together, each as long as it needs to be."""
    rows = [np.atleast_2d(part) for part in parts]
    total = np.zeros(np.max([part.shape for part in rows], axis=0))
    for part in rows:
        total[:, : part.shape[1]] += part
    return total
