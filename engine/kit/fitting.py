"""Makes a file into a table that can take a built-in voice's place."""

import math
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from ... import printable
from ...analysis.audio import read_one_shot
from ...analysis.blocks import AudioError
from ...analysis.loudness import (
    HOP_S,
    HOPS_PER_BLOCK,
    Integrator,
    normalising_gain,
)
from ...analysis.pipeline import gate_voice
from ...analysis.stimulus import Samples

LONGEST_S = 10.0  # no table rings for longer
LEAD_S = 0.002  # from silence to a first frame that is at the peak
CLOSE_S = 0.01
CUT_S = 0.5
SETTLE_S = 0.008  # of silence at the end, in which the resampler's filter dies away
READ_S = LONGEST_S - 2 * (LEAD_S + SETTLE_S)

# What each channel gives to the left and to the right, in WAV order (after ITU-R BS.775).
_L, _R, _MID = (1.0, 0.0), (0.0, 1.0), (0.707, 0.707)
_SURROUNDS = [(0.707, 0.0), (0.0, 0.707)]
FOLDS = {
    3: [_L, _R, _MID],
    4: [_L, _R, *_SURROUNDS],
    5: [_L, _R, _MID, *_SURROUNDS],
    6: [_L, _R, _MID, _MID, *_SURROUNDS],  # a drum may live in the LFE, so it is kept
}


def fit(path: Path, own: Samples, rate: int) -> NDArray[np.float32]:
    """The file as (channels, frames) at `rate`, as loud as `own`. An error begins with the path."""
    shot = read_one_shot(path, READ_S)
    if (verdict := gate_voice(shot)).quarantine:
        raise AudioError(f"{printable(path)}: it is quarantined, since {verdict.detail}")
    table = _close_ends(_fold(shot.table), shot.rate)
    if shot.rate != rate:
        table = soxr.resample(table.T, shot.rate, rate).T
    if not (peak := float(np.abs(table).max())):
        raise AudioError(f"{printable(path)}: its channels cancel in stereo; invert one")
    gain = normalising_gain(_heard_lufs(table, rate), peak, _heard_lufs(own, rate))
    return np.ascontiguousarray(table * gain.factor, np.float32)


def _fold(table: Samples) -> Samples:
    if (channels := len(table)) <= 2:
        return table
    weights = FOLDS.get(channels) or [(_L, _R)[k % 2] for k in range(channels)]
    folded: Samples = np.einsum("cs,cf->sf", np.array(weights, np.float32), table)
    return folded


def _close_ends(table: Samples, rate: int) -> Samples:
    """Lead up to the first frame, since a fade would blunt the attack, and fade the last away."""
    frames, first = table.shape[1], table[:, :1]
    abruptness = float(np.abs(first).max() / (np.abs(table).max() or 1))
    fade = _rise(min(frames // 2, int((CUT_S if frames >= int(READ_S * rate) else CLOSE_S) * rate)))
    parts = [
        first * _rise(math.ceil(abruptness * LEAD_S * rate)),
        table[:, : frames - len(fade)],
        table[:, frames - len(fade) :] * fade[::-1],
        np.zeros((len(table), int(SETTLE_S * rate))),
    ]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def _rise(frames: int) -> Samples:
    return np.sin(np.linspace(0, np.pi / 2, frames, endpoint=False)) ** 2


def _heard_lufs(table: Samples, rate: int) -> float:
    """The highest momentary loudness. Integrating would count a long tail as quietness."""
    loudness = Integrator(rate)
    loudness.feed(table)
    loudness.feed(np.zeros((len(table), int((HOPS_PER_BLOCK + 1) * HOP_S * rate))))
    sides = 2 / len(table)  # a strip sends a mono table to both
    return loudness.loudest_lufs() + 10 * math.log10(sides)
