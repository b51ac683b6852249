"""The machine as Python sees it: a transport, and tickets for those who call the callback."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from ... import PossiblesError
from ...dsp.layout import MAX_RATE, MIN_RATE, QUANTUM, new_rack
from ...dsp.machine_code import fence
from ..score import Layer
from ..system import native_clock, native_sleep
from ..tree.walk import WORD, new_seed
from .compiling import MACHINE_KERNELS, RACK_KERNELS
from .deck import Deck, Held
from .layout import ENDLESS, MACHINE, SEATS, SILENT_BLOCK_S, TICKET
from .plan import Table
from .rings import GUARD_FRAMES, AudioRing, Rings
from .timeline import Timeline

PROMPT_S = 0.015  # for a word to reach the callback

_native_sleep = cache(native_sleep)
_kernel = cache(MACHINE_KERNELS.function)


class Machine:
    """Plays a deck. Its methods are safe in any order and from any thread, whoever is calling it.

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
        self.layers: dict[int, Layer] = {}  # by tree, for reading cells: those that have gone too
        self.tuned_at_frame = 0  # what the rings hold from before this had another rate
        self._records = np.zeros(1, MACHINE)
        self._state: np.void = self._records[0]
        self.address: int = self._records.ctypes.data
        self._shares_audio, self._memory_s = rings is not None, memory_s
        self._decks: WeakSet[Deck] = WeakSet()  # all that a new rate must be printed for
        self._wanted_rate = 0
        self._replaced: deque[Held] = deque()  # out of the callback's reach since the last `tidy`
        self._retired: list[tuple[int, Held]] = []  # or since before that clock
        self._tuning = threading.Lock()  # held for long
        self._lock = threading.Lock()  # held briefly
        self._adopt(deck)
        self._state["deck"] = self._state["cued"] = deck.address
        first = (new_seed() if seed is None else seed) & WORD
        self._state["seats"]["generator"] = [(first + seat) & WORD for seat in range(SEATS)]
        self._state["last_cell"] = ENDLESS
        self._state["header"] = self.rings.headers.ctypes.data
        self._state["cell_ring"] = self.rings.cell_ring.ctypes.data
        self._state["clock_function"] = native_clock()
        self.timeline = Timeline(self._state, deck.settings.bpm)

    @property
    def playing(self) -> bool:
        return bool(self._state["playing"])

    @playing.setter
    def playing(self, playing: bool) -> None:
        fence()
        self._state["playing"] = playing

    @property
    def bpm(self) -> float:
        """Under a master, setting it does nothing."""
        return self.timeline.bpm

    @bpm.setter
    def bpm(self, bpm: float) -> None:
        if not self.timeline.is_anchored:
            self.timeline.run_free(bpm)

    @property
    def horizon_s(self) -> float:
        """The soonest that anything which is asked for now is sure to be heard."""
        made_s = self._state["origin_s"] + self._state["clock"] / (self.rate or math.inf)
        return max(float(made_s), time.perf_counter()) + PROMPT_S

    def beat_at(self, time_s: float) -> float | None:
        """Where its own count stands at that time, if it is playing."""
        header = self.rings.header
        for cell in self.rings.cells_after(max(int(header["cells"]) - 1, 0)):
            if self.playing and cell.run == header["run"] and header["stop_due_s"] == math.inf:
                return (cell.place + (time_s - cell.due_s) / cell.length_s) / cell.cells_per_beat
        return None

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
        """Send the readers to the root: at the next bar line or, if stopped, at once from bar 0."""
        fence()
        self._state["homes_asked" if self.playing else "resets_asked"] += 1

    def cue(self, deck: Deck) -> None:
        """Take up a deck when `go_home` would. It is walked in silence until it has been loaded."""
        with self._lock:
            self._adopt(deck)
            replaced, self.deck = self.deck, deck
            fence()
            self._state["cued"] = deck.address
            self._replaced.append(replaced)
        if not self.playing:
            self.go_home()

    def load(self, deck: Deck) -> None:
        """Print a deck's voices, each to be heard from its next hit. Slow, but holds up nothing."""
        with self._lock:
            self._adopt(deck)
        deck.load()

    def tune(self, rate: int) -> None:
        """Make ready to sound at `rate`. Until the first time, callers get silence."""
        with self._tuning:
            if rate == self.rate == self._wanted_rate:
                return
            if not MIN_RATE <= rate <= MAX_RATE:
                raise PossiblesError(f"a sample rate runs from {MIN_RATE} to {MAX_RATE} Hz")
            with self._lock:
                self._wanted_rate, decks = rate, list(self._decks)
                for deck in decks:
                    deck.rate = rate
            for deck in decks:
                deck.load(patient=False)
            self._state["rack_function"] = RACK_KERNELS.address("run_rack")
            rack, memory = new_rack(rate), None
            if self._memory_s:
                frames = (int(self._memory_s * rate) + GUARD_FRAMES) // QUANTUM * QUANTUM + QUANTUM
                # Filled, not just reserved, so that the callback never waits for a fresh page.
                memory = AudioRing(np.full((frames, 2), 0, np.float32), self.rings.header)
            with self._alone():
                self._rack, self.memory = rack, memory
                self._state["rack"] = rack.ctypes.data
                self._state["frames_to_cell"] *= rate / (self.rate or rate)
                self._state["unread"] = 0
                self.tuned_at_frame = self.rings.audio.end
                for slot, ring in enumerate([self._shares_audio and self.rings.audio, memory]):
                    if ring:
                        self._state["audio_rings"][slot] = ring.samples.ctypes.data
                        self._state["audio_ring_frames"][slot] = len(ring.samples)
                self.rings.header["rate"] = rate

    def tidy(self) -> None:
        """Free the decks, plans and tables that the callback has finished with."""
        with self._lock:
            replaced = [self._replaced.popleft() for _ in range(len(self._replaced))]
            fence()
            self._retired += [(int(self._state["clock"]), held) for held in replaced]
        if self._retired and not self._state["clock"]:
            with self._alone():
                if not self._state["clock"]:  # it has never run, and so needs none of them
                    self._state["deck"] = self._state["cued"]
                    self._retired.clear()
        with self._lock:
            self._retired = [each for each in self._retired if self._is_needed(*each)]

    def _adopt(self, deck: Deck) -> None:
        self._decks.add(deck)
        deck.rate = self._wanted_rate
        deck.report_to(self._replaced, self.layers)

    def _is_needed(self, retired_at: int, held: Held) -> bool:
        clock = int(self._state["clock"])
        if clock < retired_at + 2 * QUANTUM and self._state["entered"]:
            return True  # a quantum that has read its address may be under way
        fence()
        tables = {held} if isinstance(held, Table) else set()
        if isinstance(held, Deck):
            if held.address == self._state["deck"]:
                return True
            fence()
            tables = held.tables
        return any(table.rings_until > clock for table in tables)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Keep callers out. This waits for the end of a call under way, and no call ever waits."""
        with self._lock:
            self._state["barred"] = True
            try:
                fence()
                while self._state["entered"]:
                    time.sleep(0.0005)
                fence()
                yield
            finally:
                fence()
                self._state["barred"] = False


class Ticket:
    """One caller's right to run a machine. Without it the callback gives that caller silence.

    Whoever gives its address to a stream keeps it until that stream is closed.
    """

    def __init__(self, channels: int = 2) -> None:
        self._record = np.zeros(1, TICKET)
        self._record["channels"] = self.channels = channels
        self.address: int = self._record.ctypes.data
        self._machines: set[Machine] = set()  # a call may outlast its grant

    @property
    def frames(self) -> int:
        return int(self._record["frames"][0])

    def grant(self, machine: Machine, latency_s: float = 0.0, *, is_device: bool = False) -> None:
        """`latency_s` is how long this caller's frames take to be heard.

        A device gets silence until it has begun to play: only then do its calls tell the time.
        """
        self._machines.add(machine)
        self._record["latency_s"], self._record["granted_calls"] = latency_s, 0
        self._record["buffer_frames"] = math.ceil(latency_s * machine.rate) * is_device
        fence()
        self._record["machine"] = machine.address

    def revoke(self) -> None:
        self._record["machine"] = 0

    def pull(self, frames: int) -> NDArray[np.float32]:
        """Call the callback now, for the next frames: (frames, channels). Frees the GIL."""
        out = np.empty((frames, self.channels), np.float32)
        _kernel("callback", 6)(0, out.ctypes.data, frames, 0, 0, self.address)
        return out

    def run_silent_clock(self) -> None:
        """Call it in real time, as a device would, until this ticket is revoked."""
        scratch = np.empty((int(SILENT_BLOCK_S * MAX_RATE), self.channels), np.float32)
        run = _kernel("silent_clock", 5)
        run(callback_address(), self.address, scratch.ctypes.data, *_native_sleep())


def callback_address() -> int:
    """Of the PaStreamCallback, whose `userdata` is a ticket's address."""
    return MACHINE_KERNELS.address("callback")
