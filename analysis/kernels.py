"""The inner loops, which run as machine code and free of the GIL."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..dsp.machine_code import Family
from .stimulus import Samples

ANALYSIS_KERNELS = Family(__name__, [Path(__file__)])
kernel = ANALYSIS_KERNELS.kernel
ROW, NARROW_ROW, SPECTRA = (np.float64, 1), (np.float32, 1), (np.complex64, 2)

EPSILON = 1e-12
FLATNESS_EPSILON = 1e-20
SILENT_POWER = 1e-12
ROLLOFF_SHARE = 0.85
DENORMAL_GUARD = 1e-25
AT_REST = 1e-12  # what a filter this quiet has left to give is lost in rounding
PEAK_TAPS, PEAK_STRETCH = 12, 256
MOST_OVERSHOOT = 2  # no row of the true peak's taps adds up to this, whatever the signs

# The columns that `shape_spectra` writes. Rolloff is in bins.
ROLLOFF, FLATNESS, FLUX = range(3)


# Allowed to reorder these sums, the compiler makes the chain four times as long.
@kernel(NARROW_ROW, ROW, ROW, int, int, ROW, fastmath={"contract"})
def k_weight(
    signal: Samples, taps: Samples, state: Samples, filled: int, hop: int, energies: Samples
) -> None:
    """Add the K-weighted energy of `signal` to `energies`, whose first hop is partly `filled`."""
    b0, b1, b2, a1, a2, c1, c2 = taps[0], taps[1], taps[2], taps[3], taps[4], taps[5], taps[6]
    x1, x2, u1, u2, y1, y2 = state[0], state[1], state[2], state[3], state[4], state[5]
    for k in range(len(energies)):
        energy, part = 0.0, signal[max(0, k * hop - filled) : (k + 1) * hop - filled]
        if abs(x1) + abs(x2) + abs(u1) + abs(u2) + abs(y1) + abs(y2) < AT_REST:
            sounding = False
            for i in range(len(part)):  # vectorised, which `any` is not
                sounding |= part[i] != 0
            if not sounding:  # as is most of a short one-shot's phrase
                continue
        for narrow in part:
            x = np.float64(narrow)
            # The newest output comes last, so a sample waits for one multiply-add and no more.
            u = DENORMAL_GUARD + b0 * x + b1 * x1 + b2 * x2 - a2 * u2 - a1 * u1
            y = DENORMAL_GUARD + u2 - 2 * u1 + u - c2 * y2 - c1 * y1
            energy += y * y
            x1, x2, u1, u2, y1, y2 = x, x1, u, u1, y, y1
        energies[k] += energy
    state[0], state[1], state[2], state[3], state[4], state[5] = x1, x2, u1, u2, y1, y2


@kernel((np.float32, 2), (np.float32, 2), ROW)
def raise_peak(runs: Samples, taps: Samples, peak: Samples) -> None:
    """Raise `peak[0]` to the highest of each run's samples and of the points between them."""
    for channel in range(len(runs)):
        for start in range(0, runs.shape[1] - PEAK_TAPS + 1, PEAK_STRETCH):
            run = runs[channel, start : start + PEAK_STRETCH + PEAK_TAPS - 1]
            top = np.int32(0)  # sizes sort as their bits do, and only an integer `max` vectorises
            for i in range(len(run)):
                top = np.maximum(top, np.float32(abs(run[i])).view(np.int32))
            if MOST_OVERSHOOT * np.int32(top).view(np.float32) > peak[0]:
                for row in range(len(taps)):
                    for i in range(len(run) - PEAK_TAPS + 1):
                        point = np.float32(0)
                        for tap in range(PEAK_TAPS):
                            point += taps[row, tap] * run[np.uint64(i + tap)]
                        top = np.maximum(top, np.float32(abs(point)).view(np.int32))
                peak[0] = max(peak[0], np.int32(top).view(np.float32))


@kernel(NARROW_ROW, int, int, ROW)
def frame_levels(run: Samples, size: int, hop: int, levels: Samples) -> None:
    """The unwindowed RMS of each frame."""
    for k in range(len(levels)):
        frame = run[k * hop : k * hop + size]
        energy = np.float32(0)
        for i in range(len(frame)):
            energy += frame[i] * frame[i]
        levels[k] = math.sqrt(energy / size)


@kernel(NARROW_ROW, (np.int64, 1), NARROW_ROW, (np.float32, 2))
def window_frames(run: Samples, starts: NDArray[np.intp], window: Samples, frames: Samples) -> None:
    """Fill each row of `frames` with the windowed samples from its start."""
    for k in range(len(starts)):
        source, frame = run[starts[k] :], frames[k]
        for i in range(len(window)):
            frame[i] = source[i] * window[i]


@kernel(SPECTRA, ROW)
def find_centroids(spectra: NDArray[Any], centroids: Samples) -> None:
    """The magnitude-weighted mean bin of each spectrum, or NaN where it is silent."""
    for k in range(len(centroids)):
        spectrum = spectra[k]
        power = total = moment = np.float32(0)
        for i in range(len(spectrum) - 1):
            squared = spectrum[i].real * spectrum[i].real + spectrum[i].imag * spectrum[i].imag
            magnitude = np.sqrt(squared)
            power += squared
            total += magnitude
            moment += np.float32(np.int32(i)) * magnitude
        centroids[k] = moment / total if power >= SILENT_POWER else math.nan


@kernel(SPECTRA, ROW, ROW, ROW, (np.float64, 2))
def shape_spectra(
    spectra: NDArray[Any], last: Samples, power: Samples, total_power: Samples, shapes: Samples
) -> None:
    """Write each spectrum's rolloff, flatness and flux, and add its power to `total_power`.

    `last` carries the magnitudes of the spectrum before, and `power` is scratch.
    """
    bins = len(last)
    stride = bins // 8
    for k in range(len(shapes)):
        spectrum = spectra[k]
        frame_power = change = both = 0.0
        for i in range(bins):
            power[i] = spectrum[i].real ** 2 + spectrum[i].imag ** 2
        for i in range(bins):
            magnitude = math.sqrt(power[i])
            frame_power += power[i]
            total_power[i] += power[i]
            change += (magnitude - last[i]) ** 2
            both += magnitude + last[i]
            last[i] = magnitude
        shapes[k, FLUX] = math.sqrt(change) / (both + EPSILON)

        edge, below = 0, power[0]
        while below < ROLLOFF_SHARE * frame_power and edge < bins - 1:
            edge += 1
            below += power[edge]
        shapes[k, ROLLOFF] = edge

        logs = 0.0
        for i in range(stride):
            product = 1.0  # one logarithm serves eight bins, whose product cannot leave a double
            for j in range(8):
                product *= power[i + j * stride] + FLATNESS_EPSILON
            logs += math.log(product)
        flatness = math.exp(logs / bins) / (frame_power / bins + FLATNESS_EPSILON)
        shapes[k, FLATNESS] = min(1.0, flatness)
