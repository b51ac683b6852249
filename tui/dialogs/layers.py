"""Choosing a new layer, a layer's name and bias, and what its strips play."""

import re
from collections.abc import Iterator
from functools import partial

from ...dsp.voices import VOICES
from ...engine.instrument.arranger import NEW_LAYERS, SOFT
from ...engine.instrument.commands import Command, strip_command
from ...engine.score import MAX_LAYERS, RANGES, Strip
from ...engine.score.faces import face, faces
from ...engine.score.settings import MAX_NAME_CHARACTERS
from ...engine.tree import SOUNDS, Symbol
from ..base import BaseApp
from .picker import Choice, Picker, matching


def new(app: BaseApp) -> None:
    if len(app.instrument.score.trees) == MAX_LAYERS:
        return app.do("add_layer", NEW_LAYERS[0])  # which says why not
    choices = [
        Choice(
            layer.name,
            "  ".join(f"{its.glyph} {its.label}" for its in faces(layer)[:-1]),
            partial(app.do, "add_layer", layer),
        )
        for layer in NEW_LAYERS
    ]
    return Picker(
        "New layer", partial(matching, choices), "Its four sounds can be changed later"
    ).open()


def rename(app: BaseApp) -> None:
    do = app.for_this_session(app.do)

    def offer(text: str) -> list[Choice]:
        if 0 < len(name := text.strip()) <= MAX_NAME_CHARACTERS and name.isprintable():
            return [Choice(name, "rename it", partial(do, "name", name))]
        return [Choice(f"A name has 1 to {MAX_NAME_CHARACTERS} characters", completion=text)]

    Picker(f"Rename {app.instrument.editor.layer.name}", offer, "A new name").open()


def bias(app: BaseApp) -> None:
    instrument, layer = app.instrument, app.instrument.editor.focus
    keys = f"{app.keymap.key('layer_bias_down')} {app.keymap.key('layer_bias_up')} move it"
    send = app.for_this_session(app.send)

    def choice(label: str, value: float | None) -> Choice:
        command = Command("bias", value, layer, is_edit=True)
        return Choice(label, keys * (value is not None), partial(send, command))

    def offer(text: str) -> list[Choice]:
        if re.fullmatch(r"\s*[-+]?(\d+\.?\d*|\.\d+)\s*", text) and abs(typed := float(text)) <= 1:
            return [choice(f"Its own: {typed:+.2f}", typed)]
        own = [
            choice(f"Its own: {b:+.2f}", b) for b in (instrument.get("bias", None, layer), -1, 1)
        ]
        choices = [*own, choice("Follow the score's", None)]
        return matching(choices if instrument.editor.layer.bias is None else choices[::-1], text)

    Picker(f"Bias of {instrument.editor.layer.name}", offer, "A number from -1 to 1").open()


def voices(app: BaseApp) -> None:
    layer = app.instrument.editor.layer
    choices = [
        Choice(
            f"{sound + 1} {its.glyph} {its.label}",
            f"velocity {strip.velocity}" + f", note {strip.note}" * (strip.note is not None),
            partial(app.for_this_session(_strip), app, sound),
        )
        for sound, strip, its in zip(SOUNDS, layer.strips, faces(layer), strict=False)
    ]
    Picker(f"Strips of {layer.name}", partial(matching, choices), "Which one to change").open()


def _strip(app: BaseApp, sound: Symbol) -> None:
    do = app.for_this_session(app.do)

    def choose(**values: object) -> None:
        do("strip", (sound, values))

    def typed(text: str) -> Iterator[Choice]:
        if found := re.fullmatch(r"\s*([a-z]*)\s*([0-9]{1,3})\s*", text):
            for name in ("velocity", "note"):
                low, high = RANGES[name]
                if name.startswith(found[1]) and low <= (number := int(found[2])) <= high:
                    yield Choice(
                        f"{name} {number}",
                        "set it",
                        partial(do, strip_command(name, sound), number),
                    )

    choices = [
        Choice(
            its.label,
            its.glyph,
            partial(choose, voice=name, velocity=velocity, sample=None, note=None),
        )
        for velocity in (Strip.velocity, SOFT)
        for name in VOICES
        for its in [face(name, velocity)]
    ]
    prompt = 'A voice, "velocity 70" or "note 54"'
    Picker(
        f"Strip {sound + 1}", lambda text: [*typed(text), *matching(choices, text)], prompt
    ).open()
