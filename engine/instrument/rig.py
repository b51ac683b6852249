"""A machine with everything that is plugged into it."""

from concurrent.futures import wait
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import notices, threads
from ..inputs.inputs import CHOICES, Inputs
from ..machine import Deck, Machine
from ..outputs.devices import NO_DEVICE
from ..outputs.output import Output
from ..outputs.ssh import HANG_UP, ssh_login
from ..outputs.tap import Tap
from ..preferences import Preferences, keep_preference
from ..studio.recorder import Recorder
from ..studio.take import MEMORY_S, Takes

if TYPE_CHECKING:
    from ..studio.midi_out import MidiOut
    from ..studio.schedule import MidiSettings

MIDI_OPENING_S = 6.0  # how long the first hit waits for a port
MIDI_CHANGING_S = 1.0  # and how long Play does, just after another was chosen
CLOSING_S = 0.3


@dataclass(frozen=True)
class Routing:
    """What the command line asked for. Where it is silent, the preferences speak."""

    device: str | None = None
    latency_ms: float | None = None
    midi_out: str | None = None
    midi_in: str | None = None
    sync: str | None = None
    osc: str | None = None
    record: Path | None = None
    force: bool = False  # the recording may replace a file
    bars: int | None = None  # play this many, and end


class Rig:
    def __init__(self, deck: Deck, session: str, routing: Routing, preferences: Preferences):
        self.preferences, self.login = preferences, ssh_login()
        self.midi: MidiOut | None = None
        self.recorder: Recorder | None = None
        self.last_cell = routing.bars and routing.bars * deck.settings.cells_per_bar
        self._latency_ms = routing.latency_ms or preferences.latency_ms
        with ExitStack() as parts:
            self.tap = Tap(session)
            parts.callback(self.tap.close)
            self.machine = Machine(deck, rings=self.tap.rings, memory_s=MEMORY_S)
            if self.last_cell:
                self.machine.end_after(self.last_cell)
            asked = {name: getattr(routing, name) or getattr(preferences, name) for name in CHOICES}
            self.inputs = Inputs(self.machine, asked, preferences.sync_offset_ms)
            self._config = threads.Worker("saving config.toml")
            parts.callback(lambda: wait([self._config.close()], CLOSING_S))
            self.takes = Takes(self.machine, preferences.takes_folder)
            parts.callback(self.takes.close)
            parts.callback(self._unplug)
            device = routing.device or preferences.device
            self.output = Output(self.machine, self.tap.name, device, self._latency_ms / 1000)
            parts.callback(self.output.close)
            if routing.device:
                self.output.check_device()
            notices.say(*preferences.mistakes)
            if self.login and self.login.is_fragile:
                notices.say(HANG_UP)
            self._choose_midi(routing.midi_out or preferences.midi_out)
            if routing.record:
                self.recorder = Recorder(self.machine, routing.record, force=routing.force)
            self._parts = parts.pop_all()

    def prepare(self) -> None:
        """Under a master the device runs before Play, so that it is in time for the first beat."""
        (self.output.start if self.inputs.follower else self.output.prepare)()

    def play(self) -> None:
        midi = self.midi
        if midi and self.output.is_started:
            midi.settled.wait(MIDI_CHANGING_S)
        self._tell_midi(playing=True)
        self.inputs.will_play(True)
        self.machine.playing = True
        if midi and not midi.settled.is_set():
            self.output.prepare()
            waiting = threads.start("MIDI out", midi.settled.wait, MIDI_OPENING_S)
            waiting.add_done_callback(lambda _: self.output.start())
        else:
            self.output.start()

    def stop(self) -> None:
        self.machine.playing = False
        self.inputs.will_play(False)
        self._tell_midi(playing=False)

    def prefer(self, name: str, value: Any) -> None:
        """Act on a preference from now on, and keep it. None restores its default."""
        self.preferences = self.preferences.set(name, value)
        self._config.submit(keep_preference, name, value)
        if name == "device":
            self.output.choose(value)
        elif name == "midi_out":
            self._choose_midi(value)
        elif name == "midi_offset_ms":
            self._check_offset()
        elif name == "sync_offset_ms":
            self.inputs.set_offset(self.preferences.sync_offset_ms)
        elif name in CHOICES:
            self.inputs.choose(name, value)
            self.prepare()
        self._tell_midi(playing=self.machine.playing)

    def close(self) -> None:
        """Fade out, unplug everything and finish the files, which may leave notices."""
        self.stop()
        self._parts.close()

    def _unplug(self) -> None:
        if self.midi:
            self.midi.close()
        if self.recorder:
            self.recorder.close()

    def _choose_midi(self, name: str | None) -> None:
        if self.midi:
            self.midi.close(wait_s=0)
        self.midi = None
        if name and name != NO_DEVICE:
            from ..studio.midi_out import MidiOut

            self.midi = MidiOut(self.tap.name, name, self._midi_settings(self.machine.playing))
            self._check_offset()

    def _midi_settings(self, playing: bool) -> "MidiSettings":
        from ..studio.schedule import MidiSettings

        return MidiSettings.of(self.preferences, self._latency_ms, self.last_cell, playing=playing)

    def _tell_midi(self, *, playing: bool) -> None:
        if self.midi:
            self.midi.update(self._midi_settings(playing))

    def _check_offset(self) -> None:
        if self.preferences.midi_offset_ms < -(most := self._latency_ms):
            notices.say(
                f"MIDI can lead the sound by {most:g} ms at most; raise --latency for more."
            )
