"""The alphabet. Score files store these integers."""

from enum import IntEnum
from functools import cached_property


class Symbol(IntEnum):
    KICK = 0
    SNARE = 1
    COWBELL = 2
    CRASH = 3
    REST = 4

    @cached_property
    def word(self) -> str:
        return self.name.lower()

    @property
    def glyph(self) -> str:
        return "●◆▲✱·"[self]


SYMBOLS = tuple(Symbol)
SOUNDS = SYMBOLS[: Symbol.REST]
