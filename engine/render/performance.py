"""Bars as sound, from the very callback that plays them live, a block at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from ...analysis.blocks import BLOCK_FRAMES
from ...dsp.layout import DELAY_FRAMES, MAX_RATE, MIN_RATE
from ..machine import Deck, Machine, Ticket
from ..threads import Worker
from .bars import Bars, RenderError
from .encoding import Block

TAIL_S = 1.1
ROOM_S = 1.4  # for the room to fall by 60 dB


class Performance:
    """Gives the same samples each time it is asked, so no length of it need be held in memory.

    `played` is told the number of frames in each block that is made.
    """

    def __init__(self, bars: Bars, rate: int, played: Callable[[int], None] = lambda _: None):
        if not MIN_RATE <= rate <= MAX_RATE:
            raise RenderError(f"a sample rate runs from {MIN_RATE:,} to {MAX_RATE:,} Hz")
        self.bars, self.rate, self._played = bars, rate, played
        self._deck = Deck(bars.score)
        self._deck.load(rate)
        self.notices = tuple(self._deck.notices)
        self.bar_frames = bars.frame_of(bars.cells, rate)
        self.frames = max([self.bar_frames + int(TAIL_S * rate), *self._ends()])
        """The bars, and a tail in which every hit dies away."""

    def _ends(self) -> Iterator[int]:
        room = int(ROOM_S * self.rate) if self.bars.settings.reverb else 0
        for strip, cells in self.bars.hits.items():
            ring = voice.table.shape[-1] if (voice := self._deck.voice(*strip)) else 0
            yield self.bars.frame_of(cells[-1], self.rate) + ring + room

    def blocks(self, stem: str | None = None, frames: int | None = None) -> Iterator[Block]:
        """From the first cell: the mix, or one voice after its strips and before the master."""
        ticket, left = self._start(stem), self.frames if frames is None else frames
        # The next block is made while the caller measures or writes this one.
        worker = Worker("rendering")
        try:
            coming = worker.submit(ticket.pull, min(left, BLOCK_FRAMES))
            while left:
                block = coming.result()
                left -= len(block)
                coming = worker.submit(ticket.pull, min(left, BLOCK_FRAMES))
                self._played(len(block))
                yield block
        finally:
            worker.close().result()

    def looped(self, stem: str | None = None) -> Callable[[], Iterator[Block]]:
        """A source of exactly the bars, with their tail wrapped to the start. Plays them once."""
        wrapped = np.zeros((min(self.bar_frames, self.frames - self.bar_frames), 2), np.float32)
        start = -self.bar_frames
        for block in self.blocks(stem):
            at, tail = max(0, start), block[max(0, -start) :]
            np.add.at(wrapped, np.arange(at, at + len(tail)) % self.bar_frames, tail)
            start += len(block)

        def blocks() -> Iterator[Block]:
            rest = wrapped
            for block in self.blocks(stem, self.bar_frames):
                block[: len(rest)] += rest[: len(block)]
                rest = rest[len(block) :]
                yield block

        return blocks

    def _start(self, stem: str | None) -> Ticket:
        deck = Deck(self.bars.score, dry=True, solo=stem) if stem else self._deck
        machine, ticket = Machine(deck, seed=self.bars.seed), Ticket()
        machine.tune(self.rate)
        machine.end_after(self.bars.cells)
        ticket.grant(machine)
        machine.playing = True
        ticket.pull(DELAY_FRAMES)
        return ticket
