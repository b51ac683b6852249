"""Keeps what was just heard, as WAV and MIDI, while the machine and the keys go on."""

import time
from collections.abc import Mapping
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Event

import numpy as np
from numpy.typing import NDArray

from ... import PossiblesError
from ...dsp.layout import DELAY_FRAMES
from .. import notices, threads
from ..children import Child, ChildError, tell
from ..machine import AudioRing, Machine
from ..score import SCORE_SUFFIX, Layer
from ..sessions.names import names_near
from ..words import counted
from .naming import claim
from .stretch import Stretch, last_stretch

TAKE_S = 120.0
COPYING_S = 3.0  # the ring is this much longer, so that the oldest bar outlasts its copying
MEMORY_S = TAKE_S + COPYING_S
MOST_CELLS = 2048  # more than fit in a take at the fastest tempo and grid
MOST_AT_ONCE = 3  # against a key that is held down
HANDING_OVER_S = 30.0  # it takes as long as a process does to start, and no disk is waited for
FINISHING_S = 1.0  # for which quitting waits to say where a take is
WRITING_S = 600.0  # for which its child may outlive the instrument


class Takes:
    def __init__(self, machine: Machine, folder: Path) -> None:
        self.writing: list[Future[None]] = []
        self._machine, self._folder = machine, folder
        self._are_safe: list[Event] = []  # each is set once a child has all of its take

    def keep(self, title: str, most_bars: int | None = None) -> str:
        """Begin to write a session's take, and return a line about that. A notice follows."""
        self.writing = [take for take in self.writing if not take.done()]
        if len(self.writing) >= MOST_AT_ONCE:
            return f"{MOST_AT_ONCE} takes are still being written; try again in a moment."
        ring, rate = self._machine.memory, self._machine.rate
        if not (ring and (stretch := self._heard(ring, rate, most_bars))):
            return "Nothing to keep yet: a take needs one whole bar to have been played."
        self._are_safe = [each for each in self._are_safe if not each.is_set()]
        self._are_safe.append(is_safe := Event())
        take = title, stretch, ring, rate, is_safe
        self.writing.append(threads.start("the take", self._hand_over, *take))
        self.writing[-1].add_done_callback(lambda _: is_safe.set())
        return f"Keeping {counted(stretch.bars, 'bar')} in {self._folder}"

    def close(self) -> None:
        if wait(self.writing, FINISHING_S).not_done:
            for is_safe in self._are_safe:
                is_safe.wait(HANDING_OVER_S)
            notices.say(f"A take is still being written in {self._folder}.")

    def _heard(self, ring: AudioRing, rate: int, most_bars: int | None) -> Stretch | None:
        now_s, end, rings = time.perf_counter(), ring.end, self._machine.rings
        oldest = max(end - int(TAKE_S * rate), self._machine.tuned_at_frame + DELAY_FRAMES)
        cells = rings.cells_after(max(int(rings.header["cells"]) - MOST_CELLS, 0))
        while cells and (cells[-1].due_s > now_s or cells[-1].frame > end):
            cells.pop()
        return last_stretch([cell for cell in cells if cell.frame >= oldest], most_bars)

    def _hand_over(
        self, title: str, stretch: Stretch, ring: AudioRing, rate: int, is_safe: Event
    ) -> None:
        stretch = stretch.as_heard(rate)
        samples = stretch.cut(ring, rate)
        is_intact = ring.start < stretch.cells[0].frame
        path = self._folder / _name(title, stretch.bpm)
        take = path, stretch, dict(self._machine.layers), samples, rate, is_intact
        try:
            with Child(linger_s=WRITING_S) as child:
                notices.say(child.call(_write, *take, hear=lambda _: is_safe.set()))
        except ChildError as error:
            notices.say(f"The take in {self._folder} is not whole: {error}.")


def _write(
    path: Path,
    stretch: Stretch,
    layers: Mapping[int, Layer],
    samples: NDArray[np.float32],
    rate: int,
    is_intact: bool,
) -> str:
    """In a child, which needs the instrument no more. Returns the notice."""
    tell(None)
    from ..render.export import export_samples  # late, since the first paint needs neither
    from .take_midi import write_cells

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        midi = claim(path, ".wav")
        try:
            write_cells(stretch.cells, layers, midi)
        except PossiblesError:
            midi.unlink()
            raise
    except (OSError, PossiblesError) as error:
        why = getattr(error, "strerror", None) or error
        return f"No take was kept in {path.parent}: {why}. Set `takes` in config.toml."
    since = f", since {stretch.since}" if stretch.since else ""
    kept = f"Kept {counted(stretch.bars, 'bar')} ({len(samples) / rate:.0f} s{since})"
    try:
        if not is_intact:
            raise PossiblesError("its sound was overwritten")
        return f"{kept} as {export_samples(samples, rate, midi.with_suffix('.wav')).path} and .mid"
    except PossiblesError as error:
        return f"{kept} as {midi}, but {error}."


def _name(title: str, bpm: float) -> str:
    """The title is the user's text: it is no pattern for the clock, no path and no option."""
    stem = next(names_near(title.removesuffix(SCORE_SUFFIX), f"-{round(bpm, 2):g}bpm"))
    return f"{stem.lstrip('-. ')}-{time.strftime('%Y-%m-%d-%H%M%S')}.mid"
