"""What a sound is like to the ear. NumPy only.

The descriptors weigh every frame alike, so on a one-shot they mostly describe the noise floor. Here
everything is weighed by its energy, at one rate, and only while the sound lasts. So level, dither,
silence, coding and the file's own rate change next to nothing.
"""

from typing import NamedTuple

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from .mending import without_offset
from .stimulus import Samples

RATE = 22_050  # what lies above 10 kHz is what files and encoders disagree on
LISTENED_S = 6.0
SPECTRUM_S = 2.0
ONSET_SHARE = 0.1  # of the peak, and so above an encoder's pre-echo
LENGTH_DB, END_DB = -30, -40
STEP, LEVEL_STEPS = 32, 16  # a level every 1.5 ms, of the last 23
FRAME, HOP = 1024, 512
PITCH_FRAME = 8192
LOWEST_PITCH_HZ = 25
PITCHED_SHARE = 0.25  # of the energy, in one partial
BASS_HZ = 250
PUNCH_S = 0.03
TIME_SCALE = 0.15  # of an octave of time, in a profile

# In bins: half octaves from 43 Hz to 10 kHz, and the octaves of those from 500 Hz up.
_EDGES = np.array([2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64, 91, 128, 181, 256, 362, 464])
_BANDS, _OCTAVES = _EDGES[:-1] - _EDGES[0], _EDGES[7::2] - _EDGES[0]
_HZ = np.arange(_EDGES[0], _EDGES[-1]) * RATE / FRAME
_EAR = np.minimum(1, _HZ / 1000) ** 2  # roughly, how little the bass counts in a quiet sound
_WINDOW = np.sin(np.pi * np.arange(FRAME) / FRAME).astype(np.float32)  # its squares add up to 1

COMPARED = 46
"""How many of a profile's first figures likeness compares."""


class Timbre(NamedTuple):
    length_s: float
    """Until it has fallen 30 dB for good, up to LISTENED_S."""
    pitch_hz: float | None
    """Of the partial that it settles on; None if no partial stands out."""
    centre_hz: float
    spread_hz: float
    """The width of the flat band of noise whose energy is as scattered."""
    bass: float
    """The share of its energy under 250 Hz."""
    punch: float
    """The share of its energy in the first 30 ms."""
    profile: tuple[float, ...]
    """Its spectrum and its decay, scaled so that a step in any figure is about as audible."""

    @property
    def middle_s(self) -> float:
        """By when half of its energy is spent."""
        return float(2 ** (self.profile[2 * len(_BANDS) + 2] / TIME_SCALE))


def hear(mono: Samples, rate: float) -> Timbre:
    """The timbre of the first seconds of a finite signal that is not silent."""
    sound, length_s = _audible(mono, rate)
    power = _spectra(sound)
    whole = _shares(power.sum(axis=0))
    early = _shares(power[:2].sum(axis=0))
    late = _shares(power[2:].sum(axis=0) + 1e-3 * power.sum(axis=0))
    heard = _shares(whole * _EAR)
    spectra = np.array([whole, early, late, heard, _shares(late * _EAR)])
    bands = np.add.reduceat(spectra[:3], _BANDS, axis=1)
    centres = np.einsum("sb,b", spectra, np.log2(_HZ))
    entropies = -np.einsum("sb,sb->s", spectra, np.log2(spectra))
    treble = np.empty_like(sound)
    treble[0] = sound[0]
    np.subtract(sound[1:], sound[:-1], out=treble[1:])
    first = sound[: int(PUNCH_S * RATE)]
    spent = _spent(sound)
    profile = [
        bands[0] ** 0.5,
        bands[1] ** 0.25,
        np.multiply(
            (*[TIME_SCALE] * 4, 0.25), _times(sound, spent, 0.003, 0.1, 0.25, 0.5, 0.9, 0.99)
        ),
        0.2 * _times(treble, _spent(treble), 0.001, 0.1, 0.25, 0.5, 0.9),
        _flatness(whole),
        bands[2] ** 0.25,
        0.15 * centres,
        0.1 * entropies,
        0.15 * np.log2([length_s + 0.005]),
    ]
    return Timbre(
        length_s,
        _pitch_hz(sound),
        centre_hz=float(2 ** ((centres[0] + centres[3]) / 2)),
        spread_hz=float(2 ** ((entropies[0] + entropies[3]) / 2) * RATE / FRAME),
        bass=float(whole[_HZ < BASS_HZ].sum()),
        punch=min(float(np.square(first).sum(dtype=float) / spent[-1]), 1.0),
        profile=tuple(np.concatenate(profile).round(3).tolist()),
    )


def _audible(mono: Samples, rate: float) -> tuple[Samples, float]:
    """The sound at RATE from its onset until it has died away, and its length."""
    listened = without_offset(
        mono[np.newaxis, : int(LISTENED_S * rate)].astype(np.float32, copy=False)
    )[0]
    quiet = np.zeros(int(rate * LEVEL_STEPS * STEP / RATE), np.float32)
    sound = soxr.resample(np.concatenate([quiet, listened, quiet, quiet]), rate, RATE)
    size = np.abs(sound)
    peak = size.max()
    onset = max(0, int(np.argmax(size >= ONSET_SHARE * peak)) - STEP // 2)
    steps = (len(sound) - onset) // STEP
    rows = sound[onset : onset + steps * STEP].reshape(steps, STEP)
    rows /= peak or 1
    levels = np.convolve(np.einsum("sf,sf->s", rows, rows), np.ones(LEVEL_STEPS))
    length, end = (
        max(1, np.flatnonzero(levels >= levels.max() * 10 ** (db / 10))[-1] - LEVEL_STEPS // 2)
        for db in (LENGTH_DB, END_DB)
    )
    length_s = int(length) * STEP / RATE
    outlasts = length_s > 0.99 * LISTENED_S
    rows += np.float32(1e-9)
    return rows[:end].ravel(), LISTENED_S if outlasts else length_s


def _spectra(sound: Samples) -> Samples:
    """The power in each frame and bin. The first frame is centred on the onset."""
    start = sound[: int(SPECTRUM_S * RATE)]
    padded = np.zeros(HOP + len(start) + FRAME, np.float32)
    padded[HOP : HOP + len(start)] = start
    frames = sliding_window_view(padded, FRAME)[::HOP] * _WINDOW
    spectra = np.fft.rfft(frames, norm="forward")[:, _EDGES[0] : _EDGES[-1]]
    power: Samples = np.square(np.abs(spectra))
    return power


def _shares(power: Samples) -> Samples:
    floored: Samples = power.astype(float) + (1e-8 * float(power.sum()) or 1)
    floored /= floored.sum()
    return floored


def _spent(sound: Samples) -> Samples:
    """The energy before each step, and then all of it."""
    rows = sound.reshape(-1, STEP)
    return np.concatenate([[0], np.einsum("sf,sf->s", rows, rows).cumsum(dtype=float)])


def _times(sound: Samples, spent: Samples, least_s: float, *shares: float) -> Samples:
    """When each share of the energy has been spent, in octaves of time, to the frame."""
    energies = np.multiply(shares, spent[-1])
    steps = spent[1:].searchsorted(energies)
    within = np.square(sound.reshape(-1, STEP)[steps]).cumsum(axis=1, dtype=float)
    frames = STEP * steps + (within < (energies - spent[steps])[:, np.newaxis]).sum(axis=1)
    times: Samples = np.log2(frames / RATE + least_s)
    return times


def _flatness(shares: Samples) -> Samples:
    """For each octave, near 1 for noise and near 0 for a few partials."""
    bins = np.diff(_OCTAVES, append=len(shares))
    roots, sums = np.add.reduceat([np.sqrt(shares), shares], _OCTAVES, axis=1)
    flatness: Samples = roots**2 / sums / bins
    return flatness


def _pitch_hz(sound: Samples) -> float | None:
    """The window favours the middle of the sound, by which a drum's pitch has stopped falling."""
    start = sound[:PITCH_FRAME]
    window = np.square(np.sin(np.linspace(0, np.pi, len(start), dtype=np.float32)))
    size = np.abs(np.fft.rfft(start * window, PITCH_FRAME, norm="forward")).astype(float) + 1e-30
    lowest = int(LOWEST_PITCH_HZ * PITCH_FRAME / RATE)
    top = lowest + int(size[lowest:-1].argmax())
    reach = max(2 * PITCH_FRAME // len(start), top // 50)  # the window's own width, or a waver
    power = np.square(size)
    near = power[max(0, top - reach) : top + reach + 1].sum()
    if top == lowest or reach > top or near < PITCHED_SHARE * power[lowest:].sum():
        return None
    below, at, above = np.log(size[top - 1 : top + 2])
    between = (below - above) / (below - 2 * at + above) / 2  # the top of a parabola through them
    return round(float((top + between) * RATE / PITCH_FRAME), 1)
