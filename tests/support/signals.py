"""Test signals, and the measurements made on what comes back."""

import numpy as np

RATE = 48_000


def db(ratio):
    return 20 * np.log10(np.maximum(np.abs(ratio), 1e-30))


def rms(signal):
    return np.sqrt(np.mean(np.square(signal, dtype=np.float64)))


def steady(level, seconds, rate=RATE):
    return np.full(round(seconds * rate), level, np.float32)


def sine(hz, level, seconds, rate=RATE):
    return level * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


def white(level, seconds, rate=RATE, seed=0):
    return np.random.default_rng(seed).uniform(-level, level, round(seconds * rate))


def spectrum(signal, rate=RATE):
    """Frequencies, and the amplitude that a sine at each would have."""
    window = np.kaiser(signal.shape[-1], 12)
    frames = 8 * signal.shape[-1]
    amplitudes = 2 * abs(np.fft.rfft(signal * window, frames)) / window.sum()
    return np.fft.rfftfreq(frames, 1 / rate), amplitudes


def amplitude_at(signal, hz, rate=RATE):
    frequencies, amplitudes = spectrum(signal, rate)
    return amplitudes[..., abs(frequencies - hz).argmin()]


def between(signal, low_hz, high_hz, rate=RATE):
    """What is left of a signal after a steep, zero-phase band-pass."""
    frames = 2 * signal.shape[-1]
    hz = np.fft.rfftfreq(frames, 1 / rate) + 1e-3
    gain = 1 / (1 + (low_hz / hz) ** 16) / (1 + (hz / high_hz) ** 16)
    return np.fft.irfft(np.fft.rfft(signal, frames) * gain)[..., : signal.shape[-1]]
