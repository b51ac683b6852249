"""Checks on one JSON value. Each refusal names the value's place in the file."""

from collections.abc import Iterable
from typing import Any

import orjson

from .errors import OutOfRangeError, ScoreError

SHOWN_CHARACTERS = 40
SHOWN_KEYS = 4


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


class Mendings:
    """What a reader changed or left out, gathered so that each kind is said once."""

    def __init__(self) -> None:
        self.light_weights = 0
        self.first_light_weight = ""
        self._unknown: dict[str, None] = {}

    def leave_out(self, prefix: str, found: dict[str, Any], known: Iterable[str]) -> None:
        for key in sorted(found.keys() - known):
            self._unknown[prefix + key[:SHOWN_CHARACTERS]] = None

    def notices(self) -> list[str]:
        notices = []
        if self.light_weights:
            more = f" and {self.light_weights - 1:,} more" if self.light_weights > 1 else ""
            notices.append(f"A weight under 1 became 1, at {self.first_light_weight}{more}.")
        if keys := list(self._unknown):
            more = f" and {len(keys) - SHOWN_KEYS:,} more" if len(keys) > SHOWN_KEYS else ""
            notices.append(f"Unknown keys were left out: {', '.join(keys[:SHOWN_KEYS])}{more}.")
        return notices
