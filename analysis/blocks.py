"""Signals as streams of blocks, so that memory does not grow with their length."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from .. import PossiblesError
from .stimulus import Samples

Source = Callable[[], Iterable[Samples]]
"""Gives the same signal from its start at each call, as (channels, frames) blocks of any size."""

BLOCK_FRAMES = 1 << 16  # large enough to hide Python's overhead, small enough to stay in cache
ONSET_SHARE_OF_PEAK = 1e-3

MIN_RATE = 4_000  # the K-weighting shelf must lie below Nyquist
MAX_RATE = 768_000
MAX_CHANNELS = 64
MAX_HOURS = 2


class AudioError(PossiblesError):
    """Audio that cannot be read, or that lies past a limit."""


def check_limits(rate: float, channels: int = 1, frames: int = 0) -> None:
    """Raise AudioError for a signal that is past a stated limit."""
    if not MIN_RATE <= rate <= MAX_RATE:
        raise AudioError(
            f"the sample rate is {rate:,} Hz; resample to between {MIN_RATE:,} and {MAX_RATE:,} Hz"
        )
    if not 1 <= channels <= MAX_CHANNELS:
        raise AudioError(f"there are {channels:,} channels; give 1 to {MAX_CHANNELS}")
    if frames > MAX_HOURS * 3600 * rate:
        raise AudioError(f"the audio is longer than {MAX_HOURS} hours; cut it into parts")


def split(blocks: Iterable[Samples], rate: float) -> Iterator[Samples]:
    """The same signal in checked, two-dimensional views of at most BLOCK_FRAMES."""
    frames = 0
    for block in map(np.atleast_2d, blocks):
        if block.ndim != 2 or block.dtype.kind != "f":
            raise AudioError("samples must be floats of shape (channels, frames) or (frames,)")
        frames += block.shape[1]
        check_limits(rate, len(block), frames)
        for start in range(0, block.shape[1], BLOCK_FRAMES):
            yield block[:, start : start + BLOCK_FRAMES]


def find_onset(blocks: Iterable[Samples], peak: float) -> int:
    """The first frame at which any channel reaches a thousandth of `peak`, or else 0."""
    start = 0
    for block in map(np.atleast_2d, blocks):
        reached = np.abs(block) >= ONSET_SHARE_OF_PEAK * peak
        if reached.any():
            return start + int(reached.any(axis=0).argmax())
        start += block.shape[1]
    return 0


def within(block: Samples, start: int, span: range) -> Samples:
    """The part of `block`, which begins at frame `start`, that lies in `span`."""
    return block[..., max(0, span.start - start) : max(0, span.stop - start)]


class Framer:
    """Cuts a span of a mono stream into whole, overlapping frames."""

    def __init__(self, size: int, hop: int, span: range) -> None:
        self._size, self._hop, self._span = size, hop, span
        self._rest: Samples = np.empty(0)

    def feed(self, block: Samples, start: int) -> tuple[Samples, int]:
        """A run of samples, and how many new frames begin in it, `hop` apart from its start."""
        run = np.concatenate([self._rest, within(block, start, self._span)], dtype=np.float32)
        count = max(0, (len(run) - self._size) // self._hop + 1)
        self._rest = run[count * self._hop :]
        return run, count
