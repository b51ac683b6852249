"""Settings as a score file holds them, under `params` and `fx`."""

from pathlib import Path
from typing import Any

from ..tree.symbols import SOUNDS, SYMBOLS, Symbol
from .errors import ScoreError
from .remarks import Remarks
from .settings import Layer, Settings, Strip
from .strips_json import FADER_KEYS, read_strip, strip_json
from .values import members, numbers, plain

PARAMS = ("bpm", "bias", "cells_per_beat", "cells_per_bar")
FX = ("master", "drive", "glue", "reverb")
STRIPS = ("params", "strips")


def settings_json(settings: Settings, folder: Path | None, *, is_layered: bool) -> dict[str, Any]:
    """Beside layers, `params.strips` is there only to keep what a format 1 file had in it."""
    strips = dict(zip(SYMBOLS, (*settings.strips, settings.rest), strict=True))
    if is_layered:
        is_used = settings.rest != Strip() or any(path[:2] == STRIPS for path, _ in settings.extra)
        strips = {Symbol.REST: settings.rest} if is_used else {}
    params: dict[str, Any] = {name: plain(settings.get(name)) for name in PARAMS}
    if strips:
        params["strips"] = {s.word: strip_json(strips[s], folder, FADER_KEYS) for s in strips}
    return {"params": params, "fx": {name: plain(settings.get(name)) for name in FX}}


def read_settings(
    document: dict[str, Any], folder: Path, remarks: Remarks, *, is_layered: bool
) -> Settings:
    """With the one layer that format 1 has."""
    params = members("params", document.get("params", {}))
    strips = members("params.strips", params.get("strips", {}))
    fx = members("fx", document.get("fx", {}))
    words = [symbol.word for symbol in SYMBOLS]
    if is_layered and (stray := [sound.word for sound in SOUNDS if sound.word in strips]):
        raise ScoreError(f'params.strips.{stray[0]} is of format 1; move it to a layer\'s "strips"')
    extra = remarks.extra(params, (*PARAMS, "strips"), "params")
    extra += remarks.extra(strips, words, *STRIPS) + remarks.extra(fx, FX, "fx")
    *sounds, rest = (
        read_strip(strips.get(word, {}), (*STRIPS, word), FADER_KEYS, folder, remarks)
        for word in words
    )
    return Settings(
        layers=(Layer(strips=tuple(sounds)),),
        rest=rest,
        extra=extra,
        **numbers("params", params, PARAMS),
        **numbers("fx", fx, FX),
    )
