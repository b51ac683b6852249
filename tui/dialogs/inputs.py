"""What the instrument listens to: a MIDI input, a clock, OSC, and each of a controller's knobs."""

import re
from functools import partial

from ...engine import notices
from ...engine.inputs.controls import Control
from ...engine.instrument.remote import ADDRESSES
from ...engine.outputs.devices import NO_DEVICE
from ...engine.preferences import LOOPBACK, SYNC_OFFSET_MS, is_osc_address, osc_address
from ...engine.studio.ports import IN, Port, survey_ports
from ..base import BaseApp
from .outputs import port_choices, preference, survey
from .picker import Choice, Picker, matching

USUAL_OSC_PORT = "9000"
SYNCS = {
    None: "the score's own tempo",
    "midi": "the clock on the MIDI input",
    "link": "Ableton Link, on the local network",
}


def midi_in(app: BaseApp) -> None:
    def show(ports: list[Port]) -> None:
        choices = port_choices(app, "in", ports, app.instrument.rig.inputs.midi)
        Picker("MIDI in", partial(matching, choices)).open()

    survey(app, "MIDI ports", partial(survey_ports, IN), show)


def sync(app: BaseApp) -> None:
    (low, high), now = SYNC_OFFSET_MS, app.instrument.rig.inputs.chosen["sync"]
    detail = f"{app.instrument.preferences.sync_offset_ms:g} ms late; type from {low} to {high}"
    choices = [preference(app, "sync", s, s or NO_DEVICE, words, now) for s, words in SYNCS.items()]

    def set_offset(ms: float) -> None:
        app.do("prefer", ("sync_offset_ms", ms or None))
        side = "before" if ms < 0 else "after"
        app.instrument.say(f"The sound falls {abs(ms):g} ms {side} the master's beat.")

    def offer(text: str) -> list[Choice]:
        typed = re.fullmatch(r"\s*(?:offset)?\s*([-+]?[0-9]{1,3}(\.[0-9]+)?)\s*(m|ms)?\s*", text)
        if typed and low <= (ms := float(typed[1])) <= high:
            return [Choice(f"offset {ms:g}", "set it", partial(set_offset, ms))]
        return matching([*choices, Choice("offset", detail, None, "offset ")], text)

    Picker("Follow a clock", offer, 'A clock, or a setting such as "offset -8"').open()


def osc(app: BaseApp) -> None:
    now = app.instrument.rig.inputs.chosen["osc"]
    none = preference(app, "osc", None, NO_DEVICE, "no OSC", now)

    def offer(text: str) -> list[Choice]:
        if not is_osc_address(typed := text.strip() or now or USUAL_OSC_PORT):
            return matching([none], text)
        is_local = osc_address(typed)[0] in (LOOPBACK, "localhost", "::1")
        detail = "from this computer only" if is_local else "from anyone who can reach that address"
        return [preference(app, "osc", typed, typed, detail, now), none]

    Picker("OSC", offer, "A UDP port, or HOST:PORT").open()


def learn(app: BaseApp) -> None:
    instrument = app.instrument
    remote, layers = instrument.remote, instrument.settings.layers
    if not instrument.rig.inputs.midi:
        notices.say("Choose the controller's MIDI input first.")
        return midi_in(app)

    def choice(address: str, layer: int | None) -> Choice:
        words = [str(control) for control, sends in remote.bound.items() if sends == address]
        words += [] if layer is None else [layers[layer].name]
        return Choice(
            address, ", ".join(words) or " ", partial(setattr, remote, "learning", address)
        )

    def unbinding(control: Control, address: str) -> Choice:
        return Choice(f"unlearn {control}", address, partial(remote.bind, control, None))

    choices = [choice(a, c.layer) for a, c in ADDRESSES.items() if (c.layer or 0) < len(layers)]
    choices += [unbinding(*each) for each in remote.bound.items()]
    return Picker("Learn a controller", partial(matching, choices), "What it should move").open()
