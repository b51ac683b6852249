"""The machine as Python sees it: a transport, and tickets for those who call the callback."""

import threading
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ... import PossiblesError
from ...dsp.layout import MAX_RATE, MIN_RATE, QUANTUM, new_rack
from ..kit.voice import LONGEST_S
from ..system import native_clock, native_sleep
from ..tree.walk import WORD, new_seed
from .deck import Deck
from .layout import ENDLESS, MACHINE, TICKET
from .rings import GUARD_FRAMES, AudioRing, Rings

_native_sleep = cache(native_sleep)


class Machine:
    """Plays a deck. Making one is quick; `tune` must come before the first ticket is granted.

    `rings` receive what it sounds, and so does a private ring of `memory_s` seconds, `self.memory`.
    """

    def __init__(
        self,
        deck: Deck,
        *,
        seed: int | None = None,
        rings: Rings | None = None,
        memory_s: float = 0,
    ) -> None:
        self.deck = deck  # the one cued last
        self.rings = rings or Rings()
        self.memory: AudioRing | None = None
        self.tuned_at_frame = 0  # what the rings hold from before this had another rate
        self.was_granted = False  # until then, nothing that it lets go of can be in use
        self._records = np.zeros(1, MACHINE)
        self._state: np.void = self._records[0]
        self.address: int = self._records.ctypes.data
        self._shares_audio, self._memory_s = rings is not None, memory_s
        self._decks = {deck}
        self._ringing: list[tuple[int, object]] = []
        self._loading = threading.RLock()
        self._state["deck"] = self._state["cued"] = deck.address
        self._state["generator"] = new_seed() if seed is None else seed & WORD
        self._state["last_cell"] = ENDLESS
        self._state["header"] = self.rings.headers.ctypes.data
        self._state["cell_ring"] = self.rings.cell_ring.ctypes.data
        self._state["clock_function"] = native_clock()
        self.bpm = deck.settings.bpm

    @property
    def playing(self) -> bool:
        return bool(self._state["playing"])

    @playing.setter
    def playing(self, playing: bool) -> None:
        self._state["playing"] = playing

    @property
    def bpm(self) -> float:
        return float(self._state["bpm"])

    @bpm.setter
    def bpm(self, bpm: float) -> None:
        self._state["bpm"] = bpm

    @property
    def audible(self) -> bool:
        """Whether it is walking, or still fading after a stop."""
        return bool(self.rings.header["audible"])

    @property
    def dropouts(self) -> int:
        return int(self._state["dropouts"])

    @property
    def rate(self) -> int:
        """Frames a second; 0 until it is tuned."""
        return self.rings.rate

    def end_after(self, cells: int) -> None:
        """Speak this many cells in all, and then only let them ring."""
        self._state["last_cell"] = cells

    def go_home(self) -> None:
        """Send the reader to the root: at the next bar line or, if stopped, at once from bar 0."""
        self._state["homes_asked" if self.playing else "resets_asked"] += 1

    def cue(self, deck: Deck) -> None:
        """Take up a deck that has been loaded, when `go_home` would."""
        self.deck = deck
        self._state["cued"] = deck.address
        if not self.playing:
            self.go_home()

    def load(self, deck: Deck) -> None:
        """Print a deck's voices, each to be heard from its next hit. Slow, and safe in a thread."""
        with self._loading:
            self._decks.add(deck)
            if self.rate:
                self._let_ring(deck.load(self.rate))

    def tune(self, rate: int) -> None:
        """Make ready to sound at `rate`. No ticket may be running."""
        with self._loading:
            if rate == self.rate:
                return
            if not MIN_RATE <= rate <= MAX_RATE:
                raise PossiblesError(f"a sample rate runs from {MIN_RATE} to {MAX_RATE} Hz")
            for deck in self._decks:
                deck.load(rate)
            self._rack = new_rack(rate)
            self._state["rack"] = self._rack.ctypes.data
            self._state["frames_to_cell"] *= rate / (self.rate or rate)
            self._state["unread"] = 0
            self._ringing.clear()
            self.tuned_at_frame = self.rings.audio.end
            if self._memory_s:
                frames = (int(self._memory_s * rate) + GUARD_FRAMES) // QUANTUM * QUANTUM + QUANTUM
                # Filled, not just reserved, so that the callback never waits for a fresh page.
                self.memory = AudioRing(np.full((frames, 2), 0, np.float32), self.rings.header)
            for slot, ring in enumerate([self._shares_audio and self.rings.audio, self.memory]):
                if ring:
                    self._state["audio_rings"][slot] = ring.samples.ctypes.data
                    self._state["audio_ring_frames"][slot] = len(ring.samples)
            self.rings.header["rate"] = rate

    def tidy(self) -> None:
        """Free the decks and tables that the callback has finished with."""
        if not self._loading.acquire(blocking=False):
            return
        clock = self._state["clock"]
        if not self.was_granted or self._state["deck"] == self.deck.address:
            for deck in [deck for deck in self._decks if deck.serial < self.deck.serial]:
                self._decks.remove(deck)
                self._let_ring(deck)
        self._ringing = [(until, held) for until, held in self._ringing if until > clock]
        self._loading.release()

    def _let_ring(self, held: object) -> None:
        if self.was_granted:
            until = int(self._state["clock"]) + int((LONGEST_S + 1) * self.rate)
            self._ringing.append((until, held))


class Ticket:
    """One caller's right to run a machine. Without it the callback gives that caller silence."""

    def __init__(self, channels: int = 2) -> None:
        self._record = np.zeros(1, TICKET)
        self._record["channels"] = self.channels = channels
        self.address: int = self._record.ctypes.data
        self._machine: Machine | None = None

    @property
    def calls(self) -> int:
        return int(self._record["calls"][0])

    def grant(self, machine: Machine, latency_s: float = 0.0) -> None:
        """`latency_s` is how long this caller's frames take to be heard."""
        self._machine, machine.was_granted = machine, True
        self._record["latency_s"], self._record["granted_calls"] = latency_s, 0
        self._record["machine"] = machine.address

    def revoke(self) -> None:
        self._record["machine"] = 0

    def pull(self, frames: int) -> NDArray[np.float32]:
        """Call the callback now, for the next frames: (frames, channels). Frees the GIL."""
        from .kernel import callback

        out = np.empty((frames, self.channels), np.float32)
        callback.ctypes(0, out.ctypes.data, frames, 0, 0, self.address)
        return out

    def run_silent_clock(self) -> None:
        """Call it in real time, as a device would, until this ticket is revoked."""
        from .kernel import callback, silent_clock

        scratch = np.empty((1024, self.channels), np.float32)
        silent_clock(callback.address, self.address, scratch, *_native_sleep())
