"""How much a held note's brightness and level move, in three bands of modulation rate."""

import math

import numpy as np

from .stimulus import Samples

HOP = 256
BANDS_HZ = ((0.5, 2.0), (2.0, 8.0), (8.0, 30.0))
FLOOR_VARIANCE = 1e-4  # a hundredth of an octave, so that "still" is one value and not noise
MOTION_FLOOR = 0.5 * math.log2(FLOOR_VARIANCE)

SETTLE_S = 0.25
MIN_SPAN_S = 0.75
SHORTEST_HELD_S = SETTLE_S + MIN_SPAN_S
ARRIVED_SHARE = 0.97
SMOOTHED_FRAMES = 8
DEEPEST_DIP_OCTAVES = 10
LEVEL_EPSILON = 1e-5


def can_move(span: range, rate: float) -> bool:
    """Whether a held span is long enough to read anything but the floor."""
    return len(span) >= SHORTEST_HELD_S * rate


def motion_bands(levels: Samples, octaves: Samples, rate: float) -> list[float]:
    """Slow, mid and fast motion, each the log2 of a standard deviation in octaves.

    The tracks have one value each HOP; `octaves` is the brightness, and NaN where it is silent.
    """
    frame_rate = rate / HOP
    variances = np.zeros(len(BANDS_HZ))
    if len(levels):
        smoothed = _moving_sum(levels) / _moving_sum(np.ones(len(levels)))
        peak = smoothed.max()
        risen = int(np.argmax(smoothed >= ARRIVED_SHARE * peak))
        arrival = max(math.ceil(SETTLE_S * frame_rate), risen)
        if len(levels) - arrival >= MIN_SPAN_S * frame_rate:
            deepest = math.log2(peak + LEVEL_EPSILON) - DEEPEST_DIP_OCTAVES
            level = np.maximum(np.log2(levels + LEVEL_EPSILON), deepest)
            for track in (_hold_through_silence(octaves), level):
                variances += _band_variances(track[arrival:], frame_rate)
    return [0.5 * math.log2(variance + FLOOR_VARIANCE) for variance in variances]


def _moving_sum(track: Samples) -> Samples:
    """Over frames k - 4 to k + 3, as far as they exist."""
    ahead = SMOOTHED_FRAMES // 2 - 1
    return np.convolve(track, np.ones(SMOOTHED_FRAMES))[ahead : ahead + len(track)]


def _hold_through_silence(track: Samples) -> Samples:
    sounding = ~np.isnan(track)
    latest = np.maximum.accumulate(np.where(sounding, np.arange(len(track)), sounding.argmax()))
    held: Samples = np.nan_to_num(track[latest])
    return held


def _band_variances(track: Samples, frame_rate: float) -> list[float]:
    """The variance about the track's straight line, shared out by its modulation spectrum."""
    time = np.arange(len(track)) - (len(track) - 1) / 2
    residual = track - track.mean() - time * ((time * track).sum() / (time * time).sum())
    size = 1 << (4 * len(track) - 1).bit_length()
    power = np.abs(np.fft.rfft(residual * np.hanning(len(track)), size)) ** 2
    total = power[1:].sum()
    scale = residual.var() / total if total else 0.0
    bins = np.ceil(np.array(BANDS_HZ) * size / frame_rate).astype(int)
    return [float(scale * power[low:high].sum()) for low, high in bins]
