"""Checks on one JSON value. Each refusal names the value's place in the file."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

import orjson

from ... import printable
from .errors import OutOfRangeError, ScoreError
from .settings import RANGES

Place = tuple[str | int, ...]

SHOWN_CHARACTERS = 40
SHOWN_STEPS = 19
WHOLE = ("cells_per_beat", "cells_per_bar", "velocity", "note")


def wrong(place: str, value: Any, wanted: str) -> ScoreError:
    return ScoreError(f"{place} is {shown(value)}; it must be {wanted}")


def shown(value: Any) -> str:
    """A value as the file spells it, cut short."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = orjson.dumps(value).decode()
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"


def is_number(value: Any) -> bool:
    return type(value) in (int, float)  # `isinstance` would let true and false through


def number(place: str, value: Any, low: float, high: float) -> float:
    if not is_number(value):
        raise wrong(place, value, f"a number from {low:,} to {high:,}")
    if not low <= value <= high:
        raise OutOfRangeError(place, value, low, high)
    checked: float = value + 0  # adding 0 turns -0.0 into 0.0
    return checked


def whole(place: str, value: Any, low: float, high: float) -> int:
    if number(place, value, low, high) % 1:
        raise wrong(place, value, "a whole number")
    return int(value)


def numbers(place: str, found: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Those of the named settings that an object has."""
    return {
        name: (whole if name in WHOLE else number)(f"{place}.{name}", found[name], *RANGES[name])
        for name in names
        if name in found
    }


def plain(value: float) -> float:
    """1 for 1.0, as the browser instrument writes it."""
    return float(value) if value % 1 else int(value)


def switch(place: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise wrong(place, value, "true or false")
    return value


def items(place: str, value: Any, fewest: int, most: int) -> list[Any]:
    if not isinstance(value, list):
        raise wrong(place, value, "a list, in square brackets")
    if not fewest <= len(value) <= most:
        raise ScoreError(f"{place} holds {len(value):,}; it must hold from {fewest} to {most}")
    return value


def members(place: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise wrong(place, value, "an object, in braces")
    return value


def place_of(path: Iterable[str | int]) -> str:
    """Keys and indices as `tree.root.c[0].k`, with a long run of one step counted."""
    steps: list[str] = []
    for step in path:
        if isinstance(step, int):
            steps[-1] += f"[{step}]"
        else:
            steps.append(printable(step[:SHOWN_CHARACTERS]) or '""')
    if len(steps) > SHOWN_STEPS:
        runs = [(step, len(list(run))) for step, run in groupby(steps)]
        steps = [step if times == 1 else f"{step}×{times}" for step, times in runs]
    return ".".join(steps)
