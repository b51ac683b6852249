"""Plugs in the MIDI input, the OSC port and the clock that are asked for, and no others."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import notices
from ..machine import Machine
from ..outputs.devices import NO_DEVICE

if TYPE_CHECKING:
    from .follower import Follower
    from .midi_in import Message, MidiIn
    from .osc import Order, OscIn

CHOICES = ("midi_in", "sync", "osc")  # as the preferences and the flags name them
NO_PORT = "No MIDI clock can come without a MIDI input; choose one, or give --midi-in PORT."


class Listener(NamedTuple):
    """Each is called on an input's own thread."""

    midi: Callable[[list["Message"]], object]
    osc: Callable[[list["Order"]], object]
    play: Callable[[bool], object]


class Inputs:
    def __init__(self, machine: Machine, asked: dict[str, Any], offset_ms: float) -> None:
        self.chosen = dict(asked)  # by the names in CHOICES
        self.midi: MidiIn | None = None
        self.osc: OscIn | None = None
        self.follower: Follower | None = None
        self._machine, self._offset_ms = machine, offset_ms

    @property
    def is_ready(self) -> bool:
        """Whether it is known yet if there is a master to follow."""
        if self.chosen["sync"] == "midi":
            return not self.midi or self.midi.settled.is_set()
        return not self.follower or self.follower.is_ready

    @property
    def expects_start(self) -> bool:
        return self.chosen["sync"] == "midi" and bool(self.midi and self.midi.port)

    @property
    def words(self) -> str:
        """For the status line."""
        parts = [f"Sync: {self.follower.words}."] if self.follower else []
        for inlet in filter(None, [self.midi, self.osc]):
            parts += [f"{inlet.WHAT}: {inlet.port or 'no port'}."] * inlet.settled.is_set()
        return " ".join(parts)

    def open(self, listener: Listener) -> None:
        self._listener = listener
        for name in CHOICES:
            self.choose(name, self.chosen[name])

    def choose(self, name: str, value: Any) -> None:
        self.chosen[name] = value = None if value in (None, NO_DEVICE) else str(value)
        if name == "midi_in":
            if self.midi:
                self.midi.close(wait_s=0)
            self.midi = None
            if value:
                from .midi_in import MidiIn

                self.midi = MidiIn(value, self._on_midi)
        elif name == "osc":
            if self.osc:
                self.osc.close()  # and wait, since its port may be wanted again
            self.osc = None
            if value:
                from .osc import OscIn

                self.osc = OscIn(value, self._listener.osc)
        else:
            if self.follower:
                self.follower.close()
            self.follower = None
            with notices.reporting("following a clock"):
                self.follower = self._follow(value) if value else None

    def will_play(self, playing: bool) -> None:
        if follower := self.follower:
            follower.will_play(playing)

    def set_offset(self, offset_ms: float) -> None:
        self._offset_ms = offset_ms
        if self.follower:
            self.follower.offset_s = offset_ms / 1000

    def close(self) -> None:
        """Peers are not told to stop."""
        self.choose("sync", None)
        for inlet in filter(None, [self.midi, self.osc]):
            inlet.close(wait_s=0)

    def _follow(self, sync: str) -> "Follower":
        from .link import Link
        from .midi_clock import MidiClock

        if sync == "midi" and not self.midi:
            notices.say(NO_PORT)
        kind = MidiClock if sync == "midi" else Link
        return kind(self._machine, self._listener.play, self._offset_ms / 1000)

    def _on_midi(self, messages: list["Message"]) -> None:
        self._listener.midi(messages)
        if follower := self.follower:
            follower.hear(messages)
