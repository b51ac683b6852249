"""What a reader mended or did not know, gathered so that each kind is said once."""

from collections.abc import Collection
from functools import reduce
from operator import getitem
from typing import Any

import orjson

from .keys import JsonText
from .settings import Extra
from .values import Place, place_of

SHOWN_KEYS = 4
KEPT = "Unknown keys are kept, but do nothing"


class Remarks:
    def __init__(self, text: JsonText) -> None:
        self.light_weights = 0
        self.first_light_weight = ""
        self.node_keys: set[str] = set()
        self._text = text
        self._kept: list[Place] = []
        self.others: list[str] = []

    def extra(
        self, found: dict[str, Any], known: Collection[str], *place: str | int, under: Place = ()
    ) -> Extra:
        """The unknown members of the object at `place`, with their paths from `under`."""
        paths = [(*place, key) for key in found if key not in known]
        self._kept += paths
        return tuple(
            (tuple(map(str, path[len(under) :])), self._text.values[path]) for path in paths
        )

    def notices(self) -> list[str]:
        notices = list(self.others)
        if self.light_weights:
            more = _and_more(self.light_weights - 1)
            notices.append(f"A weight under 1 became 1, at {self.first_light_weight}{more}.")
        in_nodes = [(key,) for key in sorted(self.node_keys)]
        for words, paths in (KEPT, self._kept), ("Unknown keys in nodes were left out", in_nodes):
            if named := ", ".join(map(place_of, paths[:SHOWN_KEYS])):
                notices.append(f"{words}: {named}{_and_more(len(paths) - SHOWN_KEYS)}.")
        return notices


def with_extra(record: dict[str, Any], extra: Extra, known: Collection[str] = ()) -> dict[str, Any]:
    """Put unknown keys back. One that format 2 gives a meaning, such as `note`, becomes `_note`."""
    paths = {path for path, _ in extra}
    for (*place, key), text in extra:
        if not place and key in known:
            while (key,) in paths:
                key = f"_{key}"
        reduce(getitem, place, record)[key] = orjson.Fragment(text)
    return record


def _and_more(count: int) -> str:
    return f" and {count:,} more" if count > 0 else ""
