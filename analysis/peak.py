"""True peak by ITU-R BS.1770: the highest level as a converter plays it, between samples too."""

import numpy as np

from .kernels import PEAK_TAPS, raise_peak
from .stimulus import Samples

OVERSAMPLING = 4
CEILING_DBTP = -1.0
CEILING: float = 10 ** (CEILING_DBTP / 20) * (1 - 1e-5)  # less a margin for other meters' rounding

# A Hann-windowed sinc, with a row for each point that lies between two samples.
_FRAMES = np.arange(1, OVERSAMPLING)[:, None] / OVERSAMPLING + np.arange(PEAK_TAPS) - PEAK_TAPS / 2
_TAPS = (np.sinc(_FRAMES) * np.cos(np.pi * _FRAMES / PEAK_TAPS) ** 2).astype(np.float32)


class TruePeak:
    """Feed it (channels, frames) blocks of any size, and read it at any time."""

    def __init__(self) -> None:
        self._peak = np.zeros(1)
        self._last: Samples = np.zeros((0, PEAK_TAPS - 1), np.float32)

    def feed(self, block: Samples) -> None:
        if not len(self._last):
            self._last = np.zeros((len(block), PEAK_TAPS - 1), np.float32)
        self._last = self._scan(block, self._peak)[:, 1 - PEAK_TAPS :]

    def read(self) -> float:
        """With full scale at 1, as if silence came next."""
        peak = self._peak.copy()
        self._scan(np.zeros_like(self._last), peak)
        return float(peak[0])

    def _scan(self, block: Samples, peak: Samples) -> Samples:
        runs = np.empty((len(block), PEAK_TAPS - 1 + block.shape[1]), np.float32)
        with np.errstate(over="ignore"):  # a broken signal is for the gate to report
            np.concatenate([self._last, block], axis=1, out=runs)
        raise_peak(runs, _TAPS, peak)
        return runs
