"""The gate: nothing is played or measured until its raw signal has passed. NumPy only."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .stimulus import Samples

Quarantine = Literal[
    "silent", "non_finite", "overlevel", "dc_dominated", "out_of_domain", "non_finite_feature"
]
QUARANTINE_WORDS = {
    "silent": "silent",
    "non_finite": "broken samples",
    "overlevel": "far too loud",
    "dc_dominated": "mostly DC offset",
    "out_of_domain": "out of range",
    "non_finite_feature": "could not be measured",
}

RMS_FLOOR = 1e-4
MAX_DC_RATIO = 0.6
PINNED_SHARE_OF_PEAK = 0.98
OUT_OF_PHASE = "the channels are out of phase and cancel in mono; invert one"


@dataclass(frozen=True)
class VetReport:
    """The figures describe the mean of the channels; they are NaN for a non-finite signal."""

    peak: float
    rms: float
    dc_ratio: float
    pinned_fraction: float
    """The share of frames within 2% of the peak. It only informs: limiting is a character."""
    quarantine: Quarantine | None = None
    detail: str = ""
    """The reason for the quarantine, for people."""


def peak_ceiling(voices: int) -> float:
    """The highest raw peak that `voices` sounding together can honestly reach."""
    return 2.0 + 1.5 * (voices - 1)


def vet(samples: Samples, voices: int = 1) -> VetReport:
    """Judge a raw signal of shape (channels, frames) or (frames,)."""
    tally = Tally()
    mono = tally.feed(np.atleast_2d(samples))
    report = tally.report(voices)
    if not report.peak > 0:
        return report
    return replace(report, pinned_fraction=count_pinned(mono, report.peak) / tally.frames)


def count_pinned(mono: Samples, peak: float) -> int:
    """How many samples lie within 2% of `peak`."""
    return int(np.count_nonzero(np.abs(mono) >= PINNED_SHARE_OF_PEAK * peak))


def mix_down(block: Samples) -> Samples:
    """The mean of the channels of a (channels, frames) block."""
    if len(block) == 1:
        return block.reshape(-1)
    mono: Samples = block[0] + block[1]  # row by row, which is quick for interleaved audio too
    for channel in block[2:]:
        mono += channel
    mono *= 1 / len(block)
    return mono


class Tally:
    """The running sums that the gate needs, over a signal fed in blocks.

    What cancels in the mean still reaches a loudspeaker, so the channels are also summed apart.
    """

    def __init__(self) -> None:
        self.frames = 0
        self.mono = _Sums()
        self.channels: list[_Sums] = []

    def feed(self, block: Samples) -> Samples:
        """Add a (channels, frames) block, and return the mean of its channels."""
        self.frames += block.shape[1]
        with np.errstate(all="ignore"):  # a broken signal is a verdict, not a warning
            mono = mix_down(block)
            self.mono.add(mono)
            if len(block) == 1:
                self.channels = [self.mono]
            else:
                self.channels = self.channels or [_Sums() for _ in block]
                for sums, channel in zip(self.channels, block, strict=True):
                    sums.add(channel)
        return mono

    @property
    def channel_peak(self) -> float:
        """The largest magnitude on any channel."""
        return float(np.max([sums.peak for sums in self.channels], initial=0.0))

    def report(self, voices: int = 1) -> VetReport:
        """The verdict so far. `pinned_fraction` needs a second pass, and is left as NaN."""
        if not math.isfinite(self.channel_peak):
            detail = "some samples are NaN or infinite"
            return VetReport(math.nan, math.nan, math.nan, math.nan, "non_finite", detail)
        rms, dc_ratio = self._rms_and_dc_ratio([self.mono])
        pinned = math.nan if self.mono.peak else 0.0
        return VetReport(self.mono.peak, rms, dc_ratio, pinned, *self._fault(rms, dc_ratio, voices))

    def _fault(self, rms: float, dc_ratio: float, voices: int) -> tuple[Quarantine | None, str]:
        if not self.frames:
            return "silent", "there are no samples"
        apart_rms, apart_dc_ratio = self._rms_and_dc_ratio(self.channels)
        if rms < RMS_FLOOR:
            if apart_rms >= RMS_FLOOR and self.cancels:
                return "silent", OUT_OF_PHASE
            return "silent", f"the level is under {20 * math.log10(RMS_FLOOR):.0f} dBFS RMS"
        if self.channel_peak > (ceiling := peak_ceiling(voices)):
            return "overlevel", f"the peak is {self.channel_peak:.3g}; the ceiling is {ceiling:g}"
        if (offset := max(dc_ratio, apart_dc_ratio)) > MAX_DC_RATIO:
            return "dc_dominated", f"{offset:.0%} of the level is a constant offset"
        return None, ""

    @property
    def cancels(self) -> bool:
        return self.mono.squares < self.cancelled_squares

    @property
    def cancelled_squares(self) -> float:
        """The energy of a mean that is 10 dB quieter than unrelated channels would make it."""
        return sum(sums.squares for sums in self.channels) / max(1, len(self.channels)) ** 2 / 10

    def _rms_and_dc_ratio(self, signals: list["_Sums"]) -> tuple[float, float]:
        frames = max(1, self.frames)
        rms = math.sqrt(sum(sums.squares for sums in signals) / len(signals) / frames)
        offset = math.hypot(*(sums.total for sums in signals)) / len(signals) ** 0.5 / frames
        return rms, offset / rms if rms else 0.0


@dataclass
class _Sums:
    peak: float = 0.0
    total: float = 0.0
    squares: float = 0.0

    def add(self, signal: Samples) -> None:
        wide = np.ascontiguousarray(signal, dtype=np.float64)
        self.peak = float(np.maximum(self.peak, abs(signal).max(initial=0)))
        self.total += float(np.einsum("i->", wide))
        self.squares += float(np.einsum("i,i", wide, wide))  # `dot` would wake BLAS's threads
