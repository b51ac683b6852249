"""A machine with everything that is plugged into it. The screen and `play` each run one."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..machine import Deck, Machine
from ..preferences import Preferences
from ..studio.recorder import Recorder
from ..studio.take import MEMORY_S, Takes
from .devices import NO_DEVICE
from .output import Output
from .tap import Tap

if TYPE_CHECKING:
    from ..studio.midi_out import MidiOut
    from ..studio.schedule import Orders

MIDI_OPENING_S = 6.0  # how long the first hit waits for a port
MIDI_CHANGING_S = 1.0  # and how long Play does, just after another was chosen


@dataclass(frozen=True)
class Routing:
    """What the command line asked for. Where it is silent, the preferences speak."""

    device: str | None = None
    latency_ms: float | None = None
    midi_out: str | None = None
    record: Path | None = None
    force: bool = False  # the recording may replace a file


class Rig:
    def __init__(
        self, deck: Deck, session: str, routing: Routing, preferences: Preferences
    ) -> None:
        self.notices = list(preferences.mistakes)  # things to tell the user once
        self.preferences = preferences
        self.midi: MidiOut | None = None
        self.recorder: Recorder | None = None
        self._latency_ms = routing.latency_ms or preferences.latency_ms
        self._last_cell: int | None = None
        with ExitStack() as parts:
            self.tap = Tap()
            parts.callback(self.tap.close)
            self.tap.announce(session)
            self.machine = Machine(deck, rings=self.tap.rings, memory_s=MEMORY_S)
            self.takes = Takes(self.machine, preferences.takes_folder, self.notices.append)
            parts.callback(self.takes.close)
            parts.callback(self._unplug)
            device = routing.device or preferences.device
            self.output = Output(self.machine, self.tap, device, self._latency_ms / 1000)
            parts.callback(self.output.close)
            if routing.device:
                self.output.check_device()
            self.choose_midi(routing.midi_out or preferences.midi_out)
            if path := routing.record:
                self.recorder = Recorder(
                    self.machine, path, self.notices.append, force=routing.force
                )
            self._parts = parts.pop_all()

    @property
    def sends_midi(self) -> bool:
        return bool(self.midi and self.midi.port)

    def extras(self) -> list[str]:
        """Where else the performance is going, in a few words each."""
        phrases = []
        if (midi := self.midi) and midi.settled.is_set():
            phrases.append(f"MIDI: {midi.port or 'no port'}")
        if self.recorder and self.recorder.is_recording:
            phrases.append(f"recording {self.recorder.path.name}")
        return phrases

    def play(self) -> None:
        midi = self.midi
        if midi and self.output.started:
            midi.settled.wait(MIDI_CHANGING_S)
        self._order_midi(playing=True)
        self.machine.playing = True
        if midi and not midi.settled.is_set():
            self.output.prepare()
            threading.Thread(target=self._start_after, args=[midi], daemon=True).start()
        else:
            self.output.start()

    def stop(self) -> None:
        self.machine.playing = False
        self._order_midi(playing=False)

    def end_after(self, cells: int) -> None:
        """Before Play: speak this many cells in all, and stop the gear after the last."""
        self._last_cell = cells
        self.machine.end_after(cells)

    def choose_midi(self, wish: str | None) -> None:
        """Send to the port of that name, as soon as there is one, instead of any other."""
        if self.midi:
            self.midi.close(wait_s=0)
        self.midi = None
        if wish and wish != NO_DEVICE:
            from ..studio.midi_out import MidiOut

            orders = self.midi_orders(playing=self.machine.playing)
            self.midi = MidiOut(self.tap.name, wish, orders, self.notices.append)
            self._check_offset()

    def set_midi(self, name: str, value: Any) -> None:
        """Change one of the `midi_` preferences, from the next cell on."""
        self.preferences = replace(self.preferences, **{name: value})
        self._order_midi(playing=self.machine.playing)
        if name == "midi_offset_ms":
            self._check_offset()

    def midi_orders(self, *, playing: bool = False) -> "Orders":
        from ..studio.schedule import Orders

        return Orders.of(self.preferences, self._latency_ms, self._last_cell, playing=playing)

    def take_notices(self) -> Iterator[str]:
        """What has come up since the last call that the user should be told."""
        for notices in (self.notices, self.output.notices, self.machine.deck.notices):
            while notices:
                yield notices.pop(0)

    def close(self) -> None:
        """Fade out, unplug everything and finish the files, which may leave notices."""
        self._parts.close()

    def _unplug(self) -> None:
        if self.midi:
            self.midi.close()
        if self.recorder:
            self.recorder.close()

    def _order_midi(self, *, playing: bool) -> None:
        if self.midi:
            self.midi.order(self.midi_orders(playing=playing))

    def _start_after(self, midi: "MidiOut") -> None:
        midi.settled.wait(MIDI_OPENING_S)
        self.output.start()

    def _check_offset(self) -> None:
        if self.preferences.midi_offset_ms < -self._latency_ms:
            self.notices.append(
                f"MIDI can lead the sound by {self._latency_ms:g} ms at most; "
                "raise --latency for more."
            )
