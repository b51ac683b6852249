"""Keeps what was just heard, as WAV and MIDI, while the machine and the keys go on."""

import time
from concurrent.futures import Future, wait
from pathlib import Path

from ... import PossiblesError
from ...dsp.layout import DELAY_FRAMES
from .. import notices, threads
from ..children import Child
from ..machine import AudioRing, Machine
from ..score import SCORE_SUFFIX
from ..sessions.names import names_near
from ..words import counted
from .naming import claim
from .stretch import Stretch, last_stretch

TAKE_S = 120.0
COPYING_S = 3.0  # the ring is this much longer, so that the oldest bar outlasts its copying
MEMORY_S = TAKE_S + COPYING_S
MOST_CELLS = 2048  # more than fit in a take at the fastest tempo and grid
MOST_AT_ONCE = 3  # against a key that is held down
STUCK_S = 0.5  # a folder that takes longer over making a file holds up no exit
WRITING_S = 30.0  # for which quitting waits, and then its child outlives the instrument


class Takes:
    def __init__(self, machine: Machine, folder: Path) -> None:
        self.writing: list[Future[None]] = []
        self._machine, self._folder = machine, folder
        self._has_answered = False  # the folder, since the last take began

    def keep(self, title: str, most_bars: int | None = None) -> str:
        """Begin to write a session's take, and return a line about that. A notice follows."""
        self.writing = [take for take in self.writing if not take.done()]
        if len(self.writing) >= MOST_AT_ONCE:
            return f"{MOST_AT_ONCE} takes are still being written; try again in a moment."
        ring, rate = self._machine.memory, self._machine.rate
        if not (ring and (stretch := self._heard(ring, rate, most_bars))):
            return "Nothing to keep yet: a take needs one whole bar to have been played."
        self._has_answered = False
        self.writing.append(threads.start("the take", self._write, title, stretch, ring, rate))
        return f"Keeping {counted(stretch.bars, 'bar')} in {self._folder}"

    def close(self) -> None:
        wait(self.writing, STUCK_S)
        if wait(self.writing, WRITING_S * self._has_answered).not_done:
            notices.say(f"A take is still being written in {self._folder}.")

    def _heard(self, ring: AudioRing, rate: int, most_bars: int | None) -> Stretch | None:
        now_s, end, rings = time.perf_counter(), ring.end, self._machine.rings
        oldest = max(end - int(TAKE_S * rate), self._machine.tuned_at_frame + DELAY_FRAMES)
        cells = rings.cells_after(max(int(rings.header["cells"]) - MOST_CELLS, 0))
        while cells and (cells[-1].due_s > now_s or cells[-1].frame > end):
            cells.pop()
        return last_stretch([cell for cell in cells if cell.frame >= oldest], most_bars)

    def _write(self, title: str, stretch: Stretch, ring: AudioRing, rate: int) -> None:
        from ..render.export import export_samples  # late, since the first paint needs no export

        name, samples = _name(title, stretch.bpm), stretch.cut(ring, rate)
        is_intact = ring.start < stretch.cells[0].frame
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            midi, self._has_answered = claim(self._folder / name, ".wav"), True
            self._write_midi(stretch, midi)
        except (OSError, PossiblesError) as error:
            why = getattr(error, "strerror", None) or error
            notices.say(f"No take was kept in {self._folder}: {why}. Set `takes` in config.toml.")
            return
        since = f", since {stretch.since}" if stretch.since else ""
        kept = f"Kept {counted(stretch.bars, 'bar')} ({len(samples) / rate:.0f} s{since})"
        try:
            if not is_intact:
                raise PossiblesError("its sound was overwritten")
            with Child(linger_s=WRITING_S) as child:
                wav = child.call(export_samples, samples, rate, midi.with_suffix(".wav")).path
            notices.say(f"{kept} as {wav} and .mid")
        except PossiblesError as error:
            notices.say(f"{kept} as {midi}, but {error}.")

    def _write_midi(self, stretch: Stretch, path: Path) -> None:
        from .take_midi import write_cells

        try:
            write_cells(stretch.cells, self._machine.layers, path)
        except PossiblesError:
            path.unlink()
            raise


def _name(title: str, bpm: float) -> str:
    """The title is the user's text: it is no pattern for the clock, no path and no option."""
    stem = next(names_near(title.removesuffix(SCORE_SUFFIX), f"-{round(bpm, 2):g}bpm"))
    return f"{stem.lstrip('-. ')}-{time.strftime('%Y-%m-%d-%H%M%S')}.mid"
