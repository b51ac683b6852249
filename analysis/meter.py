"""The gate and the loudness of a signal, measured while it is being made."""

from dataclasses import dataclass

import numpy as np

from .blocks import split
from .loudness import ABSOLUTE_GATE_LUFS, Gain, Integrator, normalising_gain
from .peak import CEILING, TruePeak
from .stimulus import Samples
from .vetting import Quarantine, Tally

UNDER_THE_GATE = f"no part of it is louder than {ABSOLUTE_GATE_LUFS:.0f} LUFS"


@dataclass(frozen=True)
class Reading:
    """What an export needs. `integrated_lufs` and `gain` are None exactly when quarantined."""

    quarantine: Quarantine | None
    detail: str
    peak: float
    """The largest magnitude on any channel."""
    integrated_lufs: float | None = None
    """The channels summed as BS.1770 sums them, which agrees with any other meter."""
    gain: Gain | None = None
    """Toward the target, but holding the true peak to -1 dBTP."""


class Meter:
    """Feed it (channels, frames) blocks of any size, and read it at any time."""

    def __init__(self, rate: float, voices: int = 1) -> None:
        self._rate, self._voices = rate, voices
        self._tally = Tally()
        self._loudness = Integrator(rate)
        self._true_peak = TruePeak()

    def feed(self, block: Samples) -> None:
        """Measure a raw block. It is neither kept nor changed, so its buffer may be reused."""
        for part in map(np.ascontiguousarray, split([block], self._rate)):
            self._tally.feed(part)
            self._loudness.feed(part)
            self._true_peak.feed(part)

    def read(self) -> Reading:
        """The verdict, loudness and export gain of all that has been fed."""
        verdict, peak = self._tally.report(self._voices), self._tally.channel_peak
        if verdict.quarantine:
            return Reading(verdict.quarantine, verdict.detail, peak)
        lufs = self._loudness.lufs()
        if lufs is None:
            return Reading("silent", UNDER_THE_GATE, peak)
        gain = normalising_gain(lufs, self._true_peak.read(), ceiling=CEILING)
        return Reading(None, "", peak, lufs, gain)
