import numpy as np
import pytest
import soundfile


@pytest.fixture
def write(tmp_path):
    """`write(name, sound, rate)` saves (frames,) or (channels, frames) under the test's folder."""

    def write(name, sound, rate=48_000):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            kind = path.suffix[1:].upper()
            subtype = "FLOAT" if kind == "WAV" else None
            soundfile.write(file, np.transpose(sound), rate, subtype, format=kind)
        return path

    return write


@pytest.fixture
def hit():
    """`hit(hz)` is a tone that dies away, and `hit(0)` is noise that does."""

    def hit(hz, seconds=0.3, level=0.5, rate=48_000):
        t = np.arange(round(seconds * rate)) / rate
        wave = np.sin(2 * np.pi * hz * t) if hz else np.random.default_rng(0).uniform(-1, 1, len(t))
        return level * wave * np.exp(-8 * t / seconds)

    return hit
