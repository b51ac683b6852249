"""Format 2's layers, each but for its tree."""

from pathlib import Path
from typing import Any

from ..tree import SOUNDS
from .errors import ScoreError
from .remarks import Remarks
from .settings import MAX_LAYERS, MAX_NAME_CHARACTERS, Layer, fit_name
from .strips_json import STRIP_KEYS, read_strip, strip_json
from .values import items, members, numbers, place_of, plain, switch, wrong

LAYER_KEYS = ("name", "bias", "mute", "strips", "tree")


def layer_json(layer: Layer, folder: Path | None) -> dict[str, Any]:
    bias = {} if layer.bias is None else {"bias": plain(layer.bias)}
    strips = [strip_json(strip, folder, STRIP_KEYS) for strip in layer.strips]
    return {"name": layer.name, **bias, "mute": bool(layer.mute), "strips": strips}


def layer_records(document: dict[str, Any]) -> list[dict[str, Any]]:
    if "layers" not in document:
        raise ScoreError('format 2 holds its trees in "layers"; add that, or say "format": 1')
    found = items("layers", document["layers"], 1, MAX_LAYERS)
    return [members(f"layers[{number}]", record) for number, record in enumerate(found)]


def read_layer(record: dict[str, Any], number: int, folder: Path, remarks: Remarks) -> Layer:
    place = place_of(path := ("layers", number))
    unnamed = f"layer {number + 1}" if number else Layer.name
    strips = items(f"{place}.strips", record.get("strips", []), 0, len(SOUNDS))
    return Layer(
        name=_read_name(f"{place}.name", record.get("name", "")) or unnamed,
        mute=switch(f"{place}.mute", record.get("mute", False)),
        extra=remarks.extra(record, LAYER_KEYS, *path, under=path),
        strips=tuple(
            read_strip(strip, (*path, "strips", symbol), STRIP_KEYS, folder, remarks)
            for symbol, strip in enumerate(strips)
        ),
        **numbers(place, record, () if record.get("bias") is None else ("bias",)),
    )


def _read_name(place: str, value: Any) -> str:
    if not isinstance(value, str) or fit_name(value) != value:
        raise wrong(place, value, f"one line of text, of at most {MAX_NAME_CHARACTERS} characters")
    return value
