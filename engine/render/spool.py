"""Holds a sound on disk until its gain is known, which is quicker than playing it again."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ...analysis.blocks import BLOCK_FRAMES
from ..files import writing
from .encoding import CHANNELS, Block, Write


@contextmanager
def spooling(path: Path) -> Iterator[tuple[Write, Iterator[Block]]]:
    """Yield a way to add a block, and then all the blocks. They lie nameless beside `path`."""

    def write(block: Block) -> None:
        file.write(block.data)

    def blocks() -> Iterator[Block]:
        file.seek(0)
        while data := file.read(BLOCK_FRAMES * CHANNELS * 4):
            yield np.frombuffer(data, np.float32).reshape(-1, CHANNELS)

    with writing(path), tempfile.TemporaryFile(dir=path.resolve().parent) as file:
        yield write, blocks()
