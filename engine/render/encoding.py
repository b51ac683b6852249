"""Blocks of float32 to a 24-bit stereo WAV or FLAC file, which appears whole or not at all."""

import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..files import FileError, replacing

Block = NDArray[np.float32]
"""Stereo audio with full scale at 1, of shape (frames, 2)."""
Write = Callable[[Block], None]
Steps = NDArray[np.int32]

SUFFIXES = (".wav", ".flac")
CHANNELS, SAMPLE_BYTES = 2, 3
FRAME_BYTES = CHANNELS * SAMPLE_BYTES
FULL_SCALE = 2**23 - 1  # so that a sample of 1 has a step of its own, and does not wrap
MAX_WAV_FRAMES = (2**32 - 64) // FRAME_BYTES
MAX_ODD_FLAC_RATE = 2**16 - 1
_PACKED = np.dtype([("low", "<u2"), ("high", "u1")])


def check_format(path: Path, frames: int, rate: int) -> None:
    """Refuse a name that is of neither format, or audio that its format cannot hold."""
    if path.suffix.lower() not in SUFFIXES:
        raise FileError(f"cannot write audio to {path}; end its name in .wav or .flac")
    if path.suffix.lower() == ".wav" and frames > MAX_WAV_FRAMES:
        raise FileError("a WAV file holds 4 GB; write FLAC, or use a lower rate or fewer bars")
    if path.suffix.lower() == ".flac" and rate > MAX_ODD_FLAC_RATE and rate % 10:
        raise FileError(
            f"above {MAX_ODD_FLAC_RATE:,} Hz a FLAC file's rate is a multiple of 10; "
            f"use {round(rate, -1)}, or write WAV"
        )


@contextmanager
def encoding(path: Path, rate: int, factor: float) -> Iterator[Write]:
    """Yield a function that appends a block times `factor`. On an exception `path` is kept."""
    encoder = _wav if path.suffix.lower() == ".wav" else _flac
    with replacing(path) as draft, encoder(draft, rate) as write:
        yield lambda block: write(quantise(block, factor))


def quantise(block: Block, factor: float = 1.0) -> Steps:
    """A block times `factor`, in the steps of 24 bits."""
    steps = block * np.float32(factor * FULL_SCALE)
    np.clip(steps, -FULL_SCALE, FULL_SCALE, out=steps)  # only rounding is left to catch
    return np.ascontiguousarray(np.rint(steps, out=steps), np.int32)


def pack(steps: Steps) -> memoryview:
    """As a WAV file holds them. libsndfile takes as long over this as making the sound does."""
    packed = np.empty(steps.size, _PACKED)
    packed["low"], packed["high"] = steps.ravel(), steps.ravel() >> 16
    return packed.view(np.uint8).data


@contextmanager
def _wav(path: Path, rate: int) -> Iterator[Callable[[Steps], None]]:
    with path.open("wb") as file, wave.open(file, "wb") as wav:
        wav.setnchannels(CHANNELS)
        wav.setsampwidth(SAMPLE_BYTES)
        wav.setframerate(rate)
        yield lambda steps: wav.writeframesraw(pack(steps))


@contextmanager
def _flac(path: Path, rate: int) -> Iterator[Callable[[Steps], None]]:
    import soundfile

    from ...analysis.audio import sndfile_name

    failure = OSError("the FLAC encoder could not finish; check that the disk has room")
    try:
        # By name: on Windows a descriptor means nothing to a DLL with another C runtime.
        name = sndfile_name(path)
        with soundfile.SoundFile(name, "w", rate, CHANNELS, "PCM_24", format="FLAC") as flac:
            yield lambda steps: flac.write(steps << 8)
            frames = flac.frames
        # libsndfile hides a failure of its last write, but then leaves the length unrecorded.
        if soundfile.info(name).frames != frames:
            raise failure
    except (soundfile.LibsndfileError, AssertionError) as error:  # it asserts on a short write
        raise failure from error
