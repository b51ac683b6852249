"""Keeping the take, and choosing where MIDI goes."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ... import PossiblesError
from ...engine.outputs.devices import NO_DEVICE
from ...engine.preferences import MIDI_CHANNEL, MIDI_NOTE, MIDI_OFFSET_MS, keep_preference
from ...engine.tree import SOUNDS
from .picker import Choice, Picker, matching

if TYPE_CHECKING:
    from ...engine.outputs.rig import Rig
    from ...engine.studio.ports import Port
    from ..app import Possibles

RANGES = {"channel": MIDI_CHANNEL, "offset": MIDI_OFFSET_MS} | {s.word: MIDI_NOTE for s in SOUNDS}


def keep_take(app: "Possibles") -> None:
    app.instrument.say(app.instrument.rig.takes.keep())


def midi_out(app: "Possibles") -> None:
    from ...engine.studio.ports import survey_ports

    rig = app.instrument.rig

    def survey() -> "list[Port]":
        try:
            return survey_ports()
        except PossiblesError as error:
            app.instrument.notices.append(f"No MIDI ports: {error}.")
            return []

    def choose(name: str | None) -> None:
        rig.choose_midi(name)
        keep_preference("midi_out", name)

    def show(ports: "list[Port]") -> None:
        now = rig.midi and (rig.midi.port or rig.midi.wish)
        named = [(p.name, p.name, p.detail) for p in ports] + [(None, NO_DEVICE, "no MIDI out")]
        choices = [
            Choice(label, detail + " (now)" * (name == now), partial(choose, name))
            for name, label, detail in named
        ]

        def offer(text: str) -> list[Choice]:
            return [*_typed_setting(app, text), *matching([*choices, *_settings(rig)], text)]

        Picker("MIDI out", offer, 'A port, or a setting such as "channel 3"').open(app)

    app.instrument.say("Looking for MIDI ports…")
    app.in_background(survey, show)


def _settings(rig: "Rig") -> Iterator[Choice]:
    """Choosing one types its name, ready for a number."""
    orders = rig.midi_orders()
    values = [orders.channel, f"{rig.preferences.midi_offset_ms:g} ms"]
    values += [f"note {note}" for note in orders.notes]
    for (name, (low, high)), value in zip(RANGES.items(), values, strict=True):
        yield Choice(name, f"{value}; type a number from {low} to {high}", completion=f"{name} ")


def _typed_setting(app: "Possibles", text: str) -> Iterator[Choice]:
    typed = re.fullmatch(r"\s*([a-z]+)\s*([-+]?[0-9]{1,4})\s*", text.lower())
    if not typed or typed[1] not in RANGES:
        return
    rig, name, number = app.instrument.rig, typed[1], int(typed[2])
    low, high = RANGES[name]

    def run() -> None:
        setting, value = {
            "channel": ("midi_channel", number),
            "offset": ("midi_offset_ms", number),
        }.get(name, ("midi_notes", rig.preferences.midi_notes | {name: number}))
        rig.set_midi(setting, value)
        app.instrument.say(f"MIDI {name} is {number}.")
        keep_preference(setting, value)

    if low <= number <= high:
        yield Choice(f"{name} {number}", "set it", run)
    else:
        yield Choice(name, f"runs from {low} to {high}", completion=f"{name} ")
