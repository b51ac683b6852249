"""Oscillators and noise, built and filtered as spectra.

Nothing is made above the top of the band, so nothing aliases, and the filters are the analogue
ones, so every rate hears the same drum.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .hit import Hit, Signal

Filter = Callable[[Signal], NDArray[np.complex128]]  # frequencies in, gain and phase out

VARIANTS = 4
TOP_HZ = 20_000
TOP_OF_RATE = 0.46  # leaves room under the Nyquist frequency for what the envelopes spread
CORNER_OF_RATE = 0.35  # a slow rate lowers a filter, or it would lose the whole part
NOISE_POWER_PER_HZ = (1 / 3) / 24_000  # that of uniform noise between -1 and 1, at 48 kHz
CYCLE_FRAMES = 8192


def band(hit: Hit, centre_hz: float, q: float) -> Filter:
    """A second-order band-pass, with a gain of 1 at its centre."""

    def response(hz: Signal) -> NDArray[np.complex128]:
        s = 1j * hz / min(centre_hz, CORNER_OF_RATE * hit.rate)
        return np.asarray(s / q / (s * s + s / q + 1), np.complex128)

    return response


def above(hit: Hit, corner_hz: float) -> Filter:
    """A second-order Butterworth high-pass."""

    def response(hz: Signal) -> NDArray[np.complex128]:
        s = 1j * hz / min(corner_hz, CORNER_OF_RATE * hit.rate)
        return np.asarray(s * s / (s * s + math.sqrt(2) * s + 1), np.complex128)

    return response


def noise(hit: Hit, through: Filter, seed: int) -> Signal:
    """Filtered white noise, one row a variant. Its density does not depend on the rate.

    A strike is only a few samples of this, so its seed is one whose variants are equally loud.
    """
    frames, hz = _bins(hit)
    # Drawn from the lowest bin up, so that a faster rate only adds to the same noise.
    draws = np.random.default_rng(seed).standard_normal((len(hz), 2 * VARIANTS))
    spectra = draws.view(np.complex128).T * through(hz)
    spectra *= math.sqrt(NOISE_POWER_PER_HZ * (hit.rate / frames)) / 2
    return np.fft.irfft(spectra, frames, norm="forward")[:, : len(hit.time_s)]


def partials(hit: Hit, through: Filter, seed: int, apart_hz: float) -> Signal:
    """A plate's modes: sines at unrelated pitches, `apart_hz` on average, as strong as `noise`."""
    frames, hz = _bins(hit)
    gaps, phases, levels = np.random.default_rng(seed).random((3, int(TOP_HZ / apart_hz)))
    bins = np.rint(np.cumsum(0.2 + 1.6 * gaps) * apart_hz / hz[1]).astype(np.intp)
    lines = (levels**2 * np.exp(2j * np.pi * phases))[bins < len(hz)]
    bins = bins[: len(lines)]
    spectrum = np.zeros(len(hz), np.complex128)
    spectrum[bins] = lines * through(hz[bins]) * math.sqrt(2.5 * NOISE_POWER_PER_HZ * apart_hz)
    return np.fft.irfft(spectrum, frames, norm="forward")[: len(hit.time_s)]


def squares(hit: Hit, pitches_hz: Sequence[float], through: Filter) -> Signal:
    """Filtered square waves, summed to the power of one."""
    total = np.zeros_like(hit.time_s)
    for pitch_hz in pitches_hz:
        odd = _odd_harmonics(hit, pitch_hz)
        total += _oscillate(hit, pitch_hz, 4 / np.pi / odd * through(odd * pitch_hz))
    return total / math.sqrt(len(pitches_hz))


def triangle(hit: Hit, pitch_hz: float) -> Signal:
    odd = _odd_harmonics(hit, pitch_hz)
    return _oscillate(hit, pitch_hz, 8 / np.pi**2 * (-1) ** (odd // 2) / odd**2)


def hiss(hit: Hit, centre_hz: float, q: float, seed: int) -> Signal:
    """A band of noise under the hit's envelope."""
    return hit.envelope() * noise(hit, band(hit, centre_hz, q), seed)


def _top_hz(hit: Hit) -> float:
    return min(TOP_HZ, TOP_OF_RATE * hit.rate)


def _bins(hit: Hit) -> tuple[int, Signal]:
    """A round length that holds the hit, for a quick FFT, and its frequencies up to the top."""
    frames = round(math.ceil(hit.length_s * 10) / 10 * hit.rate)
    return frames, np.arange(0, _top_hz(hit), hit.rate / frames, dtype=np.float64)


def _odd_harmonics(hit: Hit, pitch_hz: float) -> Signal:
    return np.arange(1, _top_hz(hit) / pitch_hz, 2, dtype=np.float64)


def _oscillate(hit: Hit, pitch_hz: float, odd_sines: Signal | NDArray[np.complex128]) -> Signal:
    """Draw one cycle from the amplitudes of its odd harmonics, and read it round and round."""
    spectrum = np.zeros(2 * len(odd_sines), np.complex128)
    spectrum[1::2] = odd_sines / 2j
    cycle = np.fft.irfft(spectrum, CYCLE_FRAMES, norm="forward")
    slope = np.roll(cycle, -1) - cycle
    position = hit.time_s * (pitch_hz * CYCLE_FRAMES)
    whole = position.astype(np.intp)
    index = whole & (CYCLE_FRAMES - 1)
    return np.asarray(cycle[index] + slope[index] * (position - whole), np.float64)
