"""Where the sound goes, and how late it is heard there."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ...engine.outputs.devices import NO_DEVICE, Device, DeviceError, survey_devices
from ...engine.preferences import EAR_DELAY_MS, keep_preference
from .picker import Choice, Picker, matching

if TYPE_CHECKING:
    from ..app import Possibles

USUAL_DELAYS_MS = (0, 50, 100, 150, 200, 300, 400, 500, 750, 1000)


def device(app: "Possibles") -> None:
    output = app.instrument.rig.output

    def choose(name: str | None) -> None:
        output.choose(name)
        keep_preference("device", name)

    def survey() -> list[Device]:
        try:
            return survey_devices()
        except DeviceError as error:
            app.instrument.notices.append(f"No sound devices: {error}.")
            return []

    def choices(devices: list[Device]) -> Iterator[Choice]:
        held = [output.line.device] if output.line else []  # a survey misses one that is in use
        named = {None: ("The system's default", "")}
        named |= {d.name: (d.name, f"{d.system}, {d.rate / 1000:g} kHz") for d in held + devices}  # type: ignore[misc]
        named |= {NO_DEVICE: (NO_DEVICE, "no sound here")}  # type: ignore[dict-item]
        for name, (label, detail) in named.items():
            now = " (now)" * (name == output.speaker.wish)
            yield Choice(label, f"{detail}{now}".strip(), partial(choose, name))

    def show(devices: list[Device]) -> None:
        Picker("Sound device", partial(matching, list(choices(devices)))).open(app)

    app.instrument.say("Looking for devices…")
    app.in_background(survey, show)


def delay(app: "Possibles") -> None:
    trace, (low, high) = app.instrument.trace, EAR_DELAY_MS

    def choose(ms: int) -> None:
        trace.delay_s = ms / 1000
        app.instrument.say(f"The ring and the trace run {ms} ms behind the machine.")
        keep_preference("ear_delay_ms", ms or None)

    def offer(text: str) -> list[Choice]:
        now = round(trace.delay_s * 1000)
        typed = re.fullmatch(r"\s*([0-9]{1,4})\s*(m|ms)?\s*", text)
        delays = [int(typed[1])] if typed else [] if text.strip() else {*USUAL_DELAYS_MS, now}
        return [
            Choice(f"{ms} ms", "(now)" * (ms == now), partial(choose, ms))
            for ms in sorted(delays)
            if low <= ms <= high
        ]

    prompt = f"How late you hear the stream, in ms ({low} to {high})"
    Picker("Delay the trace", offer, prompt).open(app)
