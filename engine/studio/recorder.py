"""Records a whole performance. It follows the machine's memory, which never waits for it."""

import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import closing
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .. import threads
from ..files import FileError, check_writable, write_file, writing
from ..machine import AudioRing, Machine
from ..notices import say
from .growing_wav import GrowingWav, header
from .naming import claim

WRITE_EVERY_S = 0.1
BLOCK_FRAMES = 2**16
STUCK_S = 1.0

Block = tuple[NDArray[np.float32], int]  # frames, and their rate


def check_recording(path: Path, *, force: bool) -> None:
    """Refuse a path that could not be recorded to, and leave no trace."""
    with writing(path):
        check_writable(path, force=force)
        if path.suffix.lower() != ".wav" or (path.exists() and not path.is_file()):
            raise FileError(f"cannot record to {path}; name a .wav file")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()


class Recorder:
    """The file is made, and with `force` an old one replaced, only when there is sound for it."""

    def __init__(self, machine: Machine, path: Path, *, force: bool) -> None:
        self.path = path
        self._machine, self._force = machine, force
        self._has_skipped, self._blocks = False, 0
        self._closed = threading.Event()
        self._serving = threads.start("the recording", self._serve)

    @property
    def is_recording(self) -> bool:
        return not self._serving.done()

    def close(self) -> None:
        """Write the rest, for as long as the disk takes it. The machine must have fallen silent."""
        self._closed.set()
        blocks = -1
        while blocks != (blocks := self._blocks):
            wait([self._serving], STUCK_S)
        if self.is_recording:
            say(f"The disk does not answer, so {self.path} may lack its end.")

    def _serve(self) -> None:
        blocks = _at_first_rate(self._follow())
        if not (first := next(blocks, None)):
            say(f"Nothing was played, so {self.path} was not written.")
            return
        try:
            with closing(self._begin(first[1])) as wav:
                wav.append(first[0])
                for samples, _ in blocks:
                    wav.append(samples)
        except OSError as error:
            say(f"Recording has stopped: {error.strerror}. What was written is in {self.path}.")
        except FileError as error:
            say(f"Nothing is being recorded: {error}.")
        else:
            say(f"Recorded {wav.frames / wav.rate:.1f} s in {self.path}.")

    def _begin(self, rate: int) -> GrowingWav:
        if self._force:
            write_file(self.path, header(rate, 0))
            return GrowingWav(self.path, rate)
        with writing(self.path):
            self.path = claim(self.path)  # another program may have taken the name meanwhile
        try:
            write_file(self.path, header(rate, 0))
        except FileError:
            self.path.unlink()
            raise
        return GrowingWav(self.path, rate)

    def _follow(self) -> Iterator[Block]:
        """Every frame that is sounded, until the recorder is closed."""
        machine, frame, is_last = self._machine, 0, False
        known: tuple[AudioRing, int] | None = None
        while not is_last:
            is_last = self._closed.wait(WRITE_EVERY_S)
            # In this order: a ring and a rate that were read before a tuning began belong together.
            end, ring, rate = machine.rings.audio.end, machine.memory, machine.rate
            tuned_at = machine.tuned_at_frame
            if known and frame < tuned_at:
                yield from self._read(*known, frame, tuned_at)
            frame = max(frame, tuned_at)
            if ring and frame < end:
                known = ring, rate
                yield from self._read(ring, rate, frame, end)
                frame = end

    def _read(self, ring: AudioRing, rate: int, start: int, end: int) -> Iterator[Block]:
        for at in range(start, end, BLOCK_FRAMES):
            self._blocks += 1
            samples = ring.read(at, min(at + BLOCK_FRAMES, end))
            if at >= ring.start:
                yield samples, rate
            elif not self._has_skipped:
                self._has_skipped = True
                say(f"The disk has fallen minutes behind, so {self.path} has a gap.")


def _at_first_rate(blocks: Iterator[Block]) -> Iterator[Block]:
    """A change of device may change the rate, and a file has only one."""
    file_rate = 0
    for rate, run in groupby(blocks, key=lambda block: block[1]):
        file_rate = file_rate or rate
        if rate == file_rate:
            yield from run
            continue
        import soxr

        stream = soxr.ResampleStream(rate, file_rate, 2)
        for samples, _ in run:
            yield stream.resample_chunk(samples), file_rate
        yield stream.resample_chunk(np.zeros((0, 2), np.float32), last=True), file_rate
