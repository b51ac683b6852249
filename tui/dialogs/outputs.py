"""Where the sound and the MIDI go, and how late they are heard there."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ... import PossiblesError
from ...dsp.voices import VOICES
from ...engine import notices
from ...engine.kit.kit import kit_of
from ...engine.midi import DRUM_CHANNEL
from ...engine.outputs.devices import NO_DEVICE, Device, survey_devices
from ...engine.preferences import EAR_DELAY_MS, MIDI_CHANNEL, MIDI_NOTE, MIDI_OFFSET_MS
from ...engine.studio.connection import Connection
from ...engine.studio.ports import Port, survey_ports
from ..base import BaseApp
from .picker import Choice, Picker, matching

USUAL_DELAYS_MS = (0, 50, 100, 150, 200, 300, 400, 500, 750, 1000)


def device(app: BaseApp) -> None:
    def show(devices: list[Device]) -> None:
        now = app.instrument.rig.output.name
        named: dict[str | None, str] = {None: "", now: ""}  # a survey misses one that is in use
        named |= {d.name: f"{d.system}, {d.rate / 1000:g} kHz" for d in devices}
        named |= {NO_DEVICE: "no sound here"}
        choices = [
            preference(app, "device", name, name or "The system's default", detail, now)
            for name, detail in named.items()
        ]
        Picker("Sound device", partial(matching, choices)).open()

    survey(app, "sound devices", survey_devices, show)


def delay(app: BaseApp) -> None:
    low, high = EAR_DELAY_MS

    def choose(ms: int) -> None:
        app.do("prefer", ("ear_delay_ms", ms or None))
        app.instrument.say(f"The ring and the trace run {ms} ms behind the machine.")

    def offer(text: str) -> list[Choice]:
        now = round(app.instrument.preferences.ear_delay_ms)
        typed = re.fullmatch(r"\s*([0-9]{1,4})\s*(m|ms)?\s*", text)
        delays = [int(typed[1])] if typed else [] if text.strip() else {*USUAL_DELAYS_MS, now}
        return [
            Choice(f"{ms} ms", "(now)" * (ms == now), partial(choose, ms))
            for ms in sorted(delays)
            if low <= ms <= high
        ]

    prompt = f"How late you hear the stream, in ms ({low} to {high})"
    Picker("Delay the trace", offer, prompt).open()


def midi_out(app: BaseApp) -> None:
    def show(ports: list[Port]) -> None:
        choices = port_choices(app, "out", ports, app.instrument.rig.midi)

        def offer(text: str) -> list[Choice]:
            return [*matching(choices, text), *_midi_settings(app, text)]

        Picker("MIDI out", offer, 'A port, or a setting such as "channel 3"').open()

    survey(app, "MIDI ports", survey_ports, show)


def _midi_settings(app: BaseApp, text: str) -> Iterator[Choice]:
    """Choosing one types its name, ready for a number."""
    now = app.instrument.preferences
    settings = {
        "channel": (MIDI_CHANNEL, now.midi_channel or DRUM_CHANNEL),
        "offset": (MIDI_OFFSET_MS, f"{now.midi_offset_ms:g} ms"),
    }
    # The score's voices come first, and the others only once something is typed.
    for voice in [*kit_of(app.instrument.settings), *(VOICES if text.strip() else ())]:
        settings[voice] = MIDI_NOTE, f"note {now.midi_notes.get(voice, VOICES[voice].note)}"

    def choose(name: str, number: int) -> None:
        own = {"channel": ("midi_channel", number), "offset": ("midi_offset_ms", number)}
        app.do("prefer", own.get(name, ("midi_notes", now.midi_notes | {name: number})))
        app.instrument.say(f"MIDI {name} is {number}.")

    if not (typed := re.fullmatch(r"([a-z_\s]*)([-+]?[0-9]{1,4})?\s*", text.lower())):
        return
    word = "_".join(typed[1].split())
    for name, ((low, high), value) in settings.items():
        if name == word and typed[2] and low <= (number := int(typed[2])) <= high:
            yield Choice(f"{name} {number}", "set it", partial(choose, name, number))
        elif name.startswith(word) or f"_{word}" in name:
            yield Choice(name, f"{value}; type a number from {low} to {high}", None, f"{name} ")


def port_choices(
    app: BaseApp, way: str, ports: list[Port], chosen: Connection | None
) -> list[Choice]:
    """Each port for MIDI "in" or "out", and then none."""
    now = (chosen.port or chosen.name) if chosen else None
    named = {port.name: port.detail for port in ports} | {None: f"no MIDI {way}"}
    return [
        preference(app, f"midi_{way}", name, name or NO_DEVICE, detail, now)
        for name, detail in named.items()
    ]


def preference(
    app: BaseApp, name: str, value: str | None, label: str, detail: str, now: str | None
) -> Choice:
    detail += " (now)" * (value == now)
    return Choice(label, detail.strip(), partial(app.do, "prefer", (name, value)))


def survey(
    app: BaseApp, what: str, find: Callable[[], list[Any]], show: Callable[[list[Any]], None]
) -> None:
    def look() -> list[Any]:
        try:
            return find()
        except PossiblesError as error:
            notices.say(f"No {what}: {error}.")
            return []

    app.instrument.say(f"Looking for {what}…")
    app.in_background(look, show)
