"""Keeps what was just heard, as WAV and MIDI, while the machine and the keys go on."""

import threading
import time
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ... import PossiblesError
from ...dsp.layout import DELAY_FRAMES
from ..apart import ask
from ..machine import AudioRing, Machine
from ..words import counted
from .bars import Stretch, grid_of, last_stretch
from .naming import claim

TAKE_S = 120.0
COPYING_S = 3.0  # the ring is this much longer, so that the oldest bar outlasts its copying
MEMORY_S = TAKE_S + COPYING_S
MOST_CELLS = 2048  # more than fit in a take at the fastest tempo and grid
MOST_AT_ONCE = 3  # against a key that is held down
CLOSING_S = 60.0


class Takes:
    def __init__(self, machine: Machine, folder: Path, say: Callable[[str], None]) -> None:
        self.folder = folder
        self._machine, self._say = machine, say
        self._writers: list[threading.Thread] = []

    def keep(self) -> str:
        """Begin to write a take, and return a line about that. Its outcome is said later."""
        self._writers = [writer for writer in self._writers if writer.is_alive()]
        if len(self._writers) >= MOST_AT_ONCE:
            return f"{MOST_AT_ONCE} takes are still being written; try again in a moment."
        ring, rate = self._machine.memory, self._machine.rate
        if not (ring and (stretch := self._heard(ring, rate))):
            return "Nothing to keep yet: a take needs one whole bar to have been played."
        writer = threading.Thread(target=self._write, args=[stretch, ring, rate], daemon=True)
        self._writers.append(writer)
        writer.start()
        return f"Keeping {counted(stretch.bars, 'bar')} in {self.folder}"

    def close(self) -> None:
        deadline = time.monotonic() + CLOSING_S
        for writer in self._writers:
            writer.join(deadline - time.monotonic())

    def _heard(self, ring: AudioRing, rate: int) -> Stretch | None:
        now_s, end, rings = time.perf_counter(), ring.end, self._machine.rings
        oldest = max(end - int(TAKE_S * rate), self._machine.tuned_at_frame + DELAY_FRAMES)
        cells = rings.cells_after(max(int(rings.header["cells"]) - MOST_CELLS, 0))
        while cells and (cells[-1].due_s > now_s or cells[-1].frame > end):
            cells.pop()
        return last_stretch([cell for cell in cells if cell.frame >= oldest])

    def _write(self, stretch: Stretch, ring: AudioRing, rate: int) -> None:
        samples = stretch.cut(ring, rate)
        is_intact = ring.start < stretch.cells[0].frame
        try:
            midi = self._write_midi(stretch)
        except (OSError, PossiblesError) as error:
            why = getattr(error, "strerror", None) or error
            self._say(f"No take was kept in {self.folder}: {why}. Set `takes` in config.toml.")
            return
        wav = midi.with_suffix(".wav")
        trouble = _export_apart(samples, rate, wav) if is_intact else "its sound was overwritten"
        since = f", since {stretch.since}" if stretch.since else ""
        kept = f"Kept {counted(stretch.bars, 'bar')} ({len(samples) / rate:.0f} s{since})"
        self._say(f"{kept} as {midi}, but {trouble}." if trouble else f"{kept} as {wav} and .mid")

    def _write_midi(self, stretch: Stretch) -> Path:
        from ..midi.metre import Grid
        from ..midi.writing import Cell, write_sections

        self.folder.mkdir(parents=True, exist_ok=True)
        path = claim(self.folder / time.strftime("take-%Y-%m-%d-%H%M%S.mid"), ".wav")
        sections = [
            (Grid(*grid), [Cell(None if c.muted else c.symbol, c.seam, c.bpm) for c in cells])
            for grid, cells in groupby(stretch.cells, grid_of)
        ]
        try:
            write_sections(sections, path)
        except PossiblesError:
            path.unlink()
            raise
        return path


def _export_apart(samples: NDArray[np.float32], rate: int, path: Path) -> str:
    """Returns what went wrong, if anything did."""
    arguments = str(path), str(rate), str(len(samples))
    try:
        export = ask(f"{__package__}.exporter", *arguments, data=samples.data.cast("B"))
    except OSError as error:
        return f"no audio was written: {error.strerror}"
    if export.returncode:
        return "no audio was written: its export was cut short"
    return export.stdout.decode()
