"""What the machine has said and sounded, in bounded rings that it fills and others follow.

The machine never waits for a follower. One that falls behind finds the oldest entries gone.
"""

import mmap
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...dsp.machine_code import fence
from ...dsp.voices import VOICES
from ..tree import Symbol
from ..tree.symbols import SYMBOLS
from .layout import CELL, CELL_RING, HEADER, NOTHING

SHORT_FRAMES = 2**18  # five seconds at 48 kHz
GUARD_FRAMES = 4096  # this much of an audio ring's oldest end may be under the pen
_VOICES = dict(enumerate(VOICES))


class Said(NamedTuple):
    """One layer's part in a cell."""

    tree: int  # its `serial`
    node: int
    symbol: Symbol | None  # None under an empty tree, and while a new layer waits to come in
    seam: bool
    muted: bool  # its strip or its layer
    voice: str | None  # None unless a strip was spoken
    velocity: int
    note: int | None  # the strip's own

    def midi_note(self, by_voice: Mapping[str, int]) -> int | None:
        """What it sends, if anything: its own note, else that in `by_voice`, else its voice's."""
        if self.muted or not self.voice:
            return None
        return by_voice.get(self.voice, VOICES[self.voice].note) if self.note is None else self.note


class Cell(NamedTuple):
    number: int  # counts from 1
    frame: int  # where its hit begins among the frames sounded
    due_s: float  # when it is heard, by `time.perf_counter`
    bpm: float
    bar: int
    deck: int
    run: int
    slot: int  # its place in the bar, from 0
    cells_per_beat: int
    cells_per_bar: int
    layers: tuple[Said, ...]  # in the score's order

    @property
    def place(self) -> int:
        """In cells from the top of the count."""
        return self.bar * self.cells_per_bar + self.slot

    @property
    def length_s(self) -> float:
        return 60 / self.bpm / self.cells_per_beat


class AudioRing:
    """The last frames sounded, as float32 of shape (frames, 2)."""

    def __init__(self, samples: NDArray[np.float32], header: np.void) -> None:
        self.samples = samples
        self._header = header

    @property
    def end(self) -> int:
        return int(self._header["frames"])

    @property
    def start(self) -> int:
        """The oldest frame that is safe to read."""
        return max(0, self.end - len(self.samples) + GUARD_FRAMES)

    def read(self, start: int, end: int) -> NDArray[np.float32]:
        """A copy of those frames. It is good if `start` is still no older than `self.start`."""
        fence()
        first = start % len(self.samples)
        head = self.samples[first : first + end - start]
        copy = np.concatenate([head, self.samples[: end - start - len(head)]])
        fence()
        return copy


class Rings:
    """A header, the cell ring and a short audio ring, in one block that may be shared."""

    SIZE = HEADER.itemsize + CELL_RING * CELL.itemsize + SHORT_FRAMES * 2 * 4

    def __init__(self, memory: mmap.mmap | None = None) -> None:
        block = np.zeros(self.SIZE, np.uint8) if memory is None else np.frombuffer(memory, np.uint8)
        header, cells, audio = np.split(
            block, np.cumsum([HEADER.itemsize, CELL_RING * CELL.itemsize])
        )
        self.headers, self.cell_ring = header.view(HEADER), cells.view(CELL)
        self.header: np.void = self.headers[0]
        self.audio = AudioRing(audio.view(np.float32).reshape(-1, 2), self.header)

    @property
    def rate(self) -> int:
        return int(self.header["rate"])

    def cells_after(self, number: int) -> list[Cell]:
        """The cells that have been reported since the one of that number, oldest first."""
        newest = int(self.header["cells"])
        fence()
        cells = []
        for wanted in range(max(number, newest - CELL_RING + 2) + 1, newest + 1):
            *timing, count, layers = self.cell_ring[wanted % CELL_RING].item()
            if timing[0] != wanted:  # still being written
                break
            cells.append(Cell._make([*timing, tuple(map(_said, layers[:count].tolist()))]))
        return cells


def _said(fields: tuple[Any, ...]) -> Said:
    tree, node, symbol, seam, muted, voice, velocity, note = fields
    symbol, note = None if symbol == NOTHING else SYMBOLS[symbol], None if note == NOTHING else note
    return Said(tree, node, symbol, seam, muted, _VOICES.get(voice), velocity, note)
