"""Turns what controllers and OSC send into commands. Only those that perform are within reach."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .. import notices
from ..inputs.controls import CENTRE, Control, Note, latest, moved, picks_up, spanned
from ..machine.layout import SEATS
from ..preferences import mistake
from .commands import COMMANDS, SWITCH, Command
from .core import Core

if TYPE_CHECKING:
    from ..inputs.midi_in import Message
    from ..inputs.osc import Order

OSC_ROOT = "/possibles/"
BOUNCE_S = 0.1  # a trigger that comes again sooner is a knob, or a flood
MOST_COMPLAINTS = 5
_PERFORMING = [name for name, rule in COMMANDS.items() if rule.is_remote]
_IN_LAYERS = [name for name in _PERFORMING if name.startswith(("bias", "mute", "strip/"))]
ADDRESSES = {name: Command(name) for name in _PERFORMING} | {
    f"layer/{layer + 1}/{name}": Command(name, layer=layer)
    for layer in range(SEATS)
    for name in _IN_LAYERS
}


class Remote:
    def __init__(self, core: Core, post: Callable[[Command], object]) -> None:
        # Is given each note that is bound to no command, on the MIDI input's thread.
        self.on_note: Callable[[Note], object] = lambda _: None
        self.learning: str | None = None  # the address that the next control to move is for
        self._core, self._post = core, post
        self._positions: dict[Control, int] = {}
        self._triggered_s: dict[str, float] = {}
        self._complaints: set[str] = set()
        self.bound: dict[Control, str] = {}
        for name, address in core.preferences.controls.items():
            if not (control := Control.named(name)):
                forms = '"cc 74", "note 36 channel 10" or "program 0"'
                notices.say(mistake(f'"{name}" is not a control; write it as {forms}'))
            elif not isinstance(address, str) or address not in ADDRESSES:
                forms = '"bias", "layer/2/strip/1/gain" or "cue_5"'
                notices.say(mistake(f'"{name}" must send a performing command, such as {forms}'))
            else:
                self.bound[control] = address

    def bind(self, control: Control, address: str | None) -> None:
        """Or unbind it, and keep that in the preferences."""
        self.bound = {c: a for c, a in (self.bound | {control: address}).items() if a}
        kept: dict[str, Any] = {
            name: each
            for name, each in self._core.preferences.controls.items()
            if Control.named(name) != control
        }
        kept |= {str(control): address} if address else {}
        self._post(Command("prefer", ("controls", kept)))
        self._core.say(f"{str(control).capitalize()} now sends {address or 'nothing'}.")

    def play(self, playing: bool) -> None:
        self._post(Command("playing", playing))

    def hear_midi(self, messages: list["Message"]) -> None:
        moves = []
        for time_s, data in messages:
            if not (move := moved(data)):
                continue
            control, position = move
            if learning := self.learning:
                self.learning, self._positions[control] = None, position
                self._triggered_s[learning] = time.monotonic()
                self.bind(control, learning)
            elif address := self.bound.get(control) or self.bound.get(Control(*control[:2])):
                moves.append((control, position, address))
            elif control.kind == "note":
                self.on_note(Note(time_s, control.channel or 1, control.number, position))
        for each in latest(moves, lambda move: (move[0], move[1] == 0)):
            self._on_control(*each)

    def hear_osc(self, orders: list["Order"]) -> None:
        for path, value in orders:
            address = path.removeprefix(OSC_ROOT)
            if address not in ADDRESSES:
                self._complain(f"{path} is no performing command, such as {OSC_ROOT}bias")
                continue
            limits = COMMANDS[ADDRESSES[address].name].range
            if not (limits is None if value is None else math.isfinite(value)):
                self._complain(f"{path} takes a number")
            elif limits and value is not None:
                self._set(address, min(max(value, limits[0]), limits[1]))
            elif value != 0:
                self._trigger(address)

    def _on_control(self, control: Control, position: int, address: str) -> None:
        command, is_knob = ADDRESSES[address], control.kind == "cc"
        rule = COMMANDS[command.name]
        if not rule.range:
            if position or not is_knob:
                self._trigger(address)
        elif rule.range is SWITCH:
            self._set(address, position >= CENTRE if is_knob else None)
        elif self._has_layer(command):
            before, self._positions[control] = self._positions.get(control, position), position
            value, now = spanned(position, *rule.range), rule.read(self._core, command.layer)
            if not is_knob or picks_up(before, position, now, *rule.range):
                self._set(address, value)
                if self._core.message.endswith(f"pick up {address}."):
                    self._say("")
            else:
                self._say(f"Turn the knob {'up' if value < now else 'down'} to pick up {address}.")

    def _set(self, address: str, value: float | None) -> None:
        if self._has_layer(command := ADDRESSES[address]):
            self._post(command._replace(value=value))

    def _trigger(self, address: str) -> None:
        before_s, self._triggered_s[address] = self._triggered_s.get(address, 0), time.monotonic()
        if self._triggered_s[address] - before_s > BOUNCE_S:
            self._post(ADDRESSES[address])

    def _has_layer(self, command: Command) -> bool:
        if not (has := (layer := command.layer or 0) < len(self._core.settings.layers)):
            self._say(f"There is no layer {layer + 1}.")
        return has

    def _say(self, message: str) -> None:
        if message != self._core.message:
            self._core.say(message)
            self._core.wake()

    def _complain(self, words: str) -> None:
        if len(self._complaints) < MOST_COMPLAINTS and words not in self._complaints:
            self._complaints.add(words)
            notices.say(f"OSC: {words}.")
