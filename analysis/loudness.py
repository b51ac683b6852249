"""Integrated loudness by ITU-R BS.1770 at any sample rate, and the one gain that follows."""

import math
from dataclasses import dataclass

import numpy as np

from .blocks import check_limits, split
from .kernels import k_weight
from .stimulus import Samples

TARGET_LUFS = -18.0
MAX_GAIN_DB = 30.0
PEAK_CEILING = 1.0

OFFSET_DB = -0.691
ABSOLUTE_GATE_LUFS = -70.0
RELATIVE_GATE_LU = -10.0
HOP_S = 0.1
HOPS_PER_BLOCK = 4

# The analog prototype that the standard's 48 kHz coefficients come from.
SHELF_DB, SHELF_Q, SHELF_HZ = 3.999843853973347, 0.7071752369554196, 1681.974450955533
SHELF_BAND_EXPONENT = 0.4996667741545416
HIGH_PASS_Q, HIGH_PASS_HZ = 0.5003270373238773, 38.13547087602444

# Quad, 5.0 and 5.1 in WAV order: surrounds count for 1.5 dB more, and the LFE not at all.
CHANNEL_WEIGHTS = {4: (1, 1, 1.41, 1.41), 5: (1, 1, 1, 1.41, 1.41), 6: (1, 1, 1, 0, 1.41, 1.41)}

Biquad = tuple[tuple[float, float, float], tuple[float, float, float]]


def k_weighting(rate: float) -> tuple[Biquad, Biquad]:
    """The shelf and the high-pass, each as (numerator, denominator)."""
    k, a0, shelf_poles = _poles(SHELF_HZ, SHELF_Q, rate)
    high = 10 ** (SHELF_DB / 20)
    band = high**SHELF_BAND_EXPONENT * k / SHELF_Q
    shelf = ((high + band + k * k) / a0, 2 * (k * k - high) / a0, (high - band + k * k) / a0)
    # The standard prints this numerator undivided; dividing it by a0 reads 0.04 LU low.
    return (shelf, shelf_poles), ((1.0, -2.0, 1.0), _poles(HIGH_PASS_HZ, HIGH_PASS_Q, rate)[2])


def _poles(hz: float, q: float, rate: float) -> tuple[float, float, tuple[float, float, float]]:
    k = math.tan(math.pi * hz / rate)
    a0 = 1 + k / q + k * k
    return k, a0, (1.0, 2 * (k * k - 1) / a0, (1 - k / q + k * k) / a0)


def integrated_lufs(samples: Samples, rate: float) -> float | None:
    """The loudness of (channels, frames) or (frames,), or None if no block passes the gate."""
    loudness = Integrator(rate)
    for block in split([samples], rate):
        loudness.feed(block)
    return loudness.lufs()


class Integrator:
    """Loudness of a signal fed in blocks. It keeps one number for each tenth of a second."""

    def __init__(self, rate: float) -> None:
        check_limits(rate)
        (shelf, shelf_poles), (_, high_pass_poles) = k_weighting(rate)
        self._taps = np.array([*shelf, *shelf_poles[1:], *high_pass_poles[1:]])
        self._hop = int(rate * HOP_S + 0.5)
        self._states: list[Samples] = []
        self._energies = [0.0]  # the last hop is still filling
        self._filled = 0

    def feed(self, block: Samples) -> None:
        """Add a (channels, frames) block."""
        self._states = self._states or [np.zeros(6) for _ in block]
        weights = CHANNEL_WEIGHTS.get(len(block), (1,) * len(block))
        whole, filled = divmod(self._filled + block.shape[1], self._hop)
        energies = np.zeros((len(block), whole + 1))
        for channel, state, row in zip(block, self._states, energies, strict=True):
            with np.errstate(over="ignore"):  # a broken signal is for the gate to report
                signal = np.ascontiguousarray(channel, np.float32)
            k_weight(signal, self._taps, state, self._filled, self._hop, row)
        first, *rest = np.einsum("c,ch", weights, energies).tolist()
        self._energies[-1] += first
        self._energies += rest
        self._filled = filled

    def _blocks(self) -> Samples:
        """Each block's power. Less than one block is measured as if silence filled it."""
        if len(self._energies) > HOPS_PER_BLOCK:
            blocks = np.convolve(self._energies[:-1], np.ones(HOPS_PER_BLOCK), "valid")
        else:
            blocks = np.array([sum(self._energies)])
        return blocks / (HOPS_PER_BLOCK * self._hop)

    def loudest_lufs(self) -> float:
        """The highest momentary loudness so far."""
        return OFFSET_DB + 10 * math.log10(max(self._blocks().max(), 1e-30))

    def telling_frame(self, start: int, span_s: float) -> int:
        """Where to hear `span_s` of the signal: from `start`, unless it is far louder later."""
        hops = round(span_s / HOP_S)
        spent = np.cumsum([0, *self._energies[start // self._hop :], *[0] * hops])
        spans = spent[hops:] - spent[:-hops]
        return start if 4 * spans[0] >= spans.max() else start + int(spans.argmax()) * self._hop

    def lufs(self) -> float | None:
        """The gated loudness so far."""
        blocks = self._blocks()
        blocks = blocks[blocks > 10 ** ((ABSOLUTE_GATE_LUFS - OFFSET_DB) / 10)]
        if not len(blocks) or not np.isfinite(self._energies).all():
            return None
        blocks = blocks[blocks > blocks.mean() * 10 ** (RELATIVE_GATE_LU / 10)]
        return OFFSET_DB + 10 * math.log10(blocks.mean())


@dataclass(frozen=True)
class Gain:
    """One scalar, never a limiter, so that normalising cannot change a timbre."""

    gain_db: float
    peak_reduction_db: float
    """How far the gain was pulled down to keep the peak under its ceiling; 0 or more."""

    @property
    def factor(self) -> float:
        """What to multiply the samples by."""
        return factor_of(self.gain_db)


def factor_of(gain_db: float) -> float:
    return math.pow(10, gain_db / 20)


def normalising_gain(
    lufs: float, peak: float, target_lufs: float = TARGET_LUFS, ceiling: float = PEAK_CEILING
) -> Gain:
    """The gain toward the target: at most +30 dB, and never taking `peak` over the ceiling."""
    wanted_db = min(target_lufs - lufs, MAX_GAIN_DB)
    gain_db = min(wanted_db, 20 * math.log10(ceiling / peak))
    return Gain(gain_db, wanted_db - gain_db)
