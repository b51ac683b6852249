"""A 24-bit stereo WAV that is a whole file after each block. At 4 GB it turns into RF64."""

import os
import struct
from pathlib import Path

from ..render.encoding import FRAME_BYTES, Block, pack, quantise

HEADER_BYTES = 80
UNKNOWN_SIZE = 2**32 - 1


def header(rate: int, frames: int) -> bytes:
    """A JUNK chunk holds the place of RF64's sizes until they are needed."""
    data_size = frames * FRAME_BYTES
    file_size = HEADER_BYTES - 8 + data_size
    if file_size < UNKNOWN_SIZE:
        kind, sizes = b"RIFF", struct.pack("<4sI28x", b"JUNK", 28)
    else:
        kind, sizes = b"RF64", struct.pack("<4sI3QI", b"ds64", 28, file_size, data_size, frames, 0)
        file_size = data_size = UNKNOWN_SIZE
    form = struct.pack("<4sI2H2I2H", b"fmt ", 16, 1, 2, rate, rate * FRAME_BYTES, FRAME_BYTES, 24)
    start = struct.pack("<4sI4s", kind, file_size, b"WAVE")
    return start + sizes + form + struct.pack("<4sI", b"data", data_size)


class GrowingWav:
    """Carries on a file that holds a header and that many frames."""

    def __init__(self, path: Path, rate: int, frames: int = 0) -> None:
        self.rate, self.frames = rate, frames
        self._file = path.open("r+b", buffering=0)

    def append(self, samples: Block) -> None:
        """The header follows the frames, so it never claims more than there are."""
        data = pack(quantise(samples))
        self._file.seek(self._size)
        while data:
            data = data[self._file.write(data) :]
        self.frames += len(samples)
        self._file.seek(0)
        self._file.write(header(self.rate, self.frames))

    def close(self) -> None:
        """Drops any part of a block that a full disk cut short."""
        with self._file:
            self._file.truncate(self._size)
            os.fsync(self._file)

    @property
    def _size(self) -> int:
        return HEADER_BYTES + self.frames * FRAME_BYTES
