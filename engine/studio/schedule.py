"""Which MIDI messages the cells call for, and when. It is given the time, and a way to send."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ..machine import Cell
from ..midi.notes import DRUM_CHANNEL, NOTE_OFF, NOTE_ON
from ..preferences import Preferences
from .stretch import grid_of

CLOCK, START, CONTINUE, STOP = b"\xf8", b"\xfa", b"\xfb", b"\xfc"
SONG_POSITION = 0xF2
CLOCKS_PER_BEAT, CLOCKS_PER_SIXTEENTH = 24, 6
READY_S = 0.002  # from Start or Continue to the first clock, for the gear to get ready
LATE_NOTE_S = 0.1  # a note that is later than this, or than its cell is long, is left out
JOINING_S = 0.03  # gear is not brought in on a cell that is later than this
STALL_S = 0.25  # clocks that are later than this are not made up: the gear is told its place


@dataclass(frozen=True)
class MidiSettings:
    """All that the instrument tells its sender. The rest is in the rings."""

    channel: int = DRUM_CHANNEL
    notes: Mapping[str, int] = field(default_factory=dict)  # by voice, in place of its own
    offset_s: float = 0.0
    last_cell: int | None = None
    playing: bool = False

    @classmethod
    def of(
        cls, preferences: Preferences, latency_ms: float, last_cell: int | None, *, playing: bool
    ) -> Self:
        """A cell is known only one latency ahead, so MIDI can lead the sound by no more."""
        notes = preferences.midi_notes
        offset_s = max(preferences.midi_offset_ms, -latency_ms) / 1000
        return cls(preferences.midi_channel or DRUM_CHANNEL, notes, offset_s, last_cell, playing)


class Event(NamedTuple):
    time_s: float
    message: bytes
    expires_s: float = math.inf


class Schedule:
    """Gear gets whole cells of clock, so after Stop and Continue it is where the machine is."""

    def __init__(self, send: Callable[[bytes], object], settings: MidiSettings) -> None:
        self.settings = settings
        self._send = send
        self._events: deque[Event] = deque()
        self._last: Cell | None = None  # the newest cell of a run whose Stop is not planned yet
        self._planned: Cell | None = None  # the newest of any run
        self._knows_place = False  # whether the gear has had every clock since it was placed
        self._rolling = False  # whether it has had a Start or Continue since its last Stop
        self._owed: set[bytes] = set()  # note-offs

    @property
    def next_s(self) -> float:
        return self._events[0].time_s if self._events else math.inf

    def add(self, cell: Cell, now_s: float) -> None:
        """Plan a cell. Cells must come in order."""
        time_s = cell.due_s + self.settings.offset_s
        if now_s - min(time_s, self.next_s) > STALL_S:
            self.halt()
            if now_s > time_s:
                return
        if self._last and self._last.run != cell.run:
            self.end_run(self._last.run)
        begins = self._last is None
        self._hurry(time_s - READY_S * begins)
        if begins and not self._begin(cell, time_s - READY_S, now_s):
            return
        clocks = CLOCKS_PER_BEAT // cell.cells_per_beat
        events = [Event(time_s + cell.length_s * n / clocks, CLOCK) for n in range(clocks)]
        self._events += sorted(events + self._notes(cell, time_s), key=lambda event: event.time_s)
        self._last = self._planned = cell
        if cell.number == self.settings.last_cell:
            self.end_run(cell.run)

    def end_run(self, run: int) -> None:
        """That run has no more cells: Stop follows its last."""
        if (last := self._last) and last.run <= run:
            self._events.append(Event(last.due_s + last.length_s + self.settings.offset_s, STOP))
            self._last = None

    def send_due(self, now_s: float) -> None:
        if now_s - self.next_s > STALL_S:
            self.halt()
        while self.next_s <= now_s:
            event = self._events.popleft()
            if now_s <= event.expires_s:
                self._emit(event.message)

    def halt(self) -> None:
        """Drop what is planned, end every note, and stop the gear, now."""
        for message in [*self._owed, *[STOP] * self._rolling]:
            self._emit(message)
        self._events.clear()
        self._last, self._knows_place = None, False

    def _begin(self, cell: Cell, time_s: float, now_s: float) -> bool:
        """Set the gear going, unless it needs a place and this is past, or between sixteenths."""
        if (before := self._planned) and grid_of(before) == grid_of(cell):
            self._knows_place &= cell.place == before.place + 1  # or else a master has jumped
        clocks = cell.place * CLOCKS_PER_BEAT // cell.cells_per_beat
        if clocks and not self._knows_place:
            sixteenths, over = divmod(clocks, CLOCKS_PER_SIXTEENTH)
            if over or now_s > max(time_s, cell.due_s) + JOINING_S:
                return False
            place = bytes([SONG_POSITION, sixteenths & 0x7F, sixteenths >> 7 & 0x7F])
            self._events.append(Event(time_s - READY_S, place))
        self._events.append(Event(time_s, CONTINUE if clocks else START))
        self._knows_place = True
        return True

    def _notes(self, cell: Cell, time_s: float) -> list[Event]:
        if self._last and cell.due_s - self._last.due_s < self._last.length_s / 2:
            return []  # the machine is catching up after a stall of its own
        velocities: dict[int, int] = {}  # of two layers on one note, the louder is sent
        for said in cell.layers:
            if (note := said.midi_note(self.settings.notes)) is not None:
                velocities[note] = max(said.velocity, velocities.get(note, 0))
        channel, expires_s = self.settings.channel - 1, time_s + min(LATE_NOTE_S, cell.length_s)
        events = []
        for note, velocity in velocities.items():
            events.append(Event(time_s, bytes([NOTE_ON | channel, note, velocity]), expires_s))
            events.append(Event(time_s + cell.length_s / 2, bytes([NOTE_OFF | channel, note, 0])))
        return events

    def _hurry(self, by_s: float) -> None:
        """Bring forward what would hold up a new cell, as when Play comes hard on a stop."""
        self._events = deque(e._replace(time_s=min(e.time_s, by_s)) for e in self._events)

    def _emit(self, message: bytes) -> None:
        kind = message[0] & 0xF0
        if kind == NOTE_ON:
            self._owed.add(bytes([NOTE_OFF | message[0] & 0x0F, message[1], 0]))
        elif kind == NOTE_OFF:
            if message not in self._owed:
                return
            self._owed.remove(message)
        elif message in (START, CONTINUE, STOP):
            self._rolling = message != STOP
        self._send(message)
