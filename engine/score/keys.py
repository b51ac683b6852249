"""What a JSON parser does not tell: a key given twice, and a value as it was spelt."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import orjson

from .errors import ScoreError
from .values import place_of

DEEPEST_SETTING = 5  # layers[0].strips[0].gain


class JsonText:
    """A text that is known to be valid. Little of a large one is looked at from Python."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        codes = np.frombuffer(re.sub(rb"\\.", b"__", data), np.uint8)
        self._outside_strings = codes * ~np.logical_xor.accumulate(codes == ord('"'))

    def refuse_repeats(self, keys_parsed: int) -> None:
        """Each key has a colon, so only a text with colons to spare needs searching."""
        if np.count_nonzero(self._outside_strings == ord(":")) != keys_parsed:
            for _ in self._members(len(self._data)):
                pass

    @cached_property
    def values(self) -> dict[tuple[Any, ...], bytes]:
        """The text of each value that is shallow enough to be a setting, by its path of keys."""
        members = self._members(DEEPEST_SETTING)
        return {tuple(path): self._data[span].strip() for path, span in members}

    def _members(self, deepest: int) -> Iterator[tuple[list[Any], slice]]:
        signs = self._outside_strings.tobytes()
        places = np.flatnonzero(np.frombuffer(signs.translate(_IS_MARK), np.bool_))
        marks = self._outside_strings[places] | 0x20  # which turns brackets into braces
        closes = marks == ord("}")
        depths = np.cumsum((marks == ord("{")).astype(np.int8) - closes, dtype=np.int16) + closes
        path: list[Any] = []  # a key for each open object, and an index for each open list
        starts: list[dict[str, int]] = []  # for each, where its keys' values start
        last = 0
        for at in places[depths <= deepest].data:
            if signs[at] in b"{[":
                path.append(0)
                starts.append({})
            elif signs[at] == ord(":"):
                path[-1] = orjson.loads(self._data[last + 1 : at])
                if path[-1] in starts[-1]:
                    line = self._data.count(b"\n", 0, at) + 1
                    raise ScoreError(f"{place_of(path)} is given twice (line {line}); keep one")
                starts[-1][path[-1]] = at + 1
            else:
                if starts[-1]:
                    yield path, slice(starts[-1][path[-1]], at)
                else:
                    path[-1] += 1
                if signs[at] != ord(","):
                    del path[-1], starts[-1]
            last = at


def count_keys(value: Any) -> int:
    values, keys = [value], 0
    for inner in values:  # the list grows as it is read
        if isinstance(inner, dict):
            keys += len(inner)
            values += inner.values()
        elif isinstance(inner, list):
            values += inner
    return keys


_IS_MARK = bytes(code in b"{}[]:," for code in range(256))
