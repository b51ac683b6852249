"""Checks on one JSON value. Each refusal names the value's place in the file."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

import orjson

from ... import printable
from .errors import OutOfRangeError, ScoreError

SHOWN_CHARACTERS = 40
SHOWN_STEPS = 19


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
