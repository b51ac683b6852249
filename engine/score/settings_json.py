"""Settings as a score file holds them, under `params` and `fx`."""

import os
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import orjson

from ..tree.symbols import SYMBOLS
from .remarks import Remarks
from .settings import RANGES, Extra, Layer, Settings, Strip
from .values import members, number, whole, wrong

GRID = ("cells_per_beat", "cells_per_bar")
PARAMS = ("bpm", "bias", *GRID)
FX = ("master", "drive", "glue", "reverb")
URL = "file://"


def settings_json(settings: Settings, folder: Path | None) -> dict[str, Any]:
    strips = {}
    for symbol, strip in zip(SYMBOLS, (*settings.strips, settings.rest), strict=True):
        sample = {"sample": _sample_json(strip.sample, folder)} if strip.sample else {}
        known = {"gain": _plain(strip.gain), "mute": bool(strip.mute), "pan": _plain(strip.pan)}
        strips[symbol.word] = with_extra(known | sample, strip.extra)
    params, fx = ({name: _plain(settings.get(name)) for name in names} for names in (PARAMS, FX))
    return {"params": params | {"strips": strips}, "fx": fx}


def with_extra(record: dict[str, Any], extra: Extra) -> dict[str, Any]:
    for (*place, key), text in extra:
        reduce(getitem, place, record)[key] = orjson.Fragment(text)
    return record


def read_settings(
    document: dict[str, Any], folder: Path, remarks: Remarks, extra: Extra
) -> Settings:
    params = members("params", document.get("params", {}))
    strips = members("params.strips", params.get("strips", {}))
    fx = members("fx", document.get("fx", {}))
    words = [symbol.word for symbol in SYMBOLS]
    extra += remarks.extra(params, (*PARAMS, "strips"), "params")
    extra += remarks.extra(strips, words, "params", "strips") + remarks.extra(fx, FX, "fx")
    *sounds, rest = (_read_strip(word, strips.get(word, {}), folder, remarks) for word in words)
    return Settings(
        layers=(Layer(strips=tuple(sounds)),),
        rest=rest,
        extra=extra,
        **_read_numbers("params", params, PARAMS),
        **_read_numbers("fx", fx, FX),
    )


def _read_strip(word: str, value: Any, folder: Path, remarks: Remarks) -> Strip:
    strip = members(place := f"params.strips.{word}", value)
    unknown = remarks.extra(strip, ("gain", "mute", "pan", "sample"), "params", "strips", word)
    if not isinstance(mute := strip.get("mute", False), bool):
        raise wrong(f"{place}.mute", mute, "true or false")
    sample = _read_sample(f"{place}.sample", strip.get("sample"), folder)
    extra = tuple((path[-1:], text) for path, text in unknown)
    return Strip(
        mute=mute, sample=sample, extra=extra, **_read_numbers(place, strip, ("gain", "pan"))
    )


def _read_numbers(place: str, found: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {
        name: (whole if name in GRID else number)(f"{place}.{name}", found[name], *RANGES[name])
        for name in names
        if name in found
    }


def _read_sample(place: str, value: Any, folder: Path) -> Path | None:
    if value is None or value == "":
        return None
    if isinstance(value, str) and value.startswith(URL):
        value = unquote(value.removeprefix(URL), errors="surrogateescape")
    if not isinstance(value, str) or "\0" in value:
        raise wrong(place, value, "the path of an audio file")
    if value.startswith("~/"):
        return Path(os.path.normpath(Path.home() / value[2:]))
    return Path(os.path.normpath(folder / value))


def _sample_json(sample: Path, folder: Path | None) -> str:
    if folder is not None and sample.anchor == folder.anchor:  # no path leads between drives
        if not sample.is_relative_to(folder):
            sample = Path(os.path.realpath(sample.parent), sample.name)
        sample = Path(os.path.relpath(sample, folder))
    text = sample.as_posix()
    if text.startswith("~/"):
        text = f"./{text}"
    # A file's name need not be Unicode, which JSON must be.
    is_unicode = text.encode(errors="replace").decode() == text
    return text if is_unicode else URL + quote(text, errors="surrogateescape")


def _plain(value: float) -> float:
    """1 for 1.0, as the browser instrument writes it."""
    return float(value) if value % 1 else int(value)
