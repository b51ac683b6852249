"""Metres and grids, and how a file of ours says which it has."""

import re
from fractions import Fraction
from typing import NamedTuple, Self

EIGHTHS, TRIPLETS, SIXTEENTHS = 2, 3, 4  # cells to the quarter note
GRID_WORDS = {EIGHTHS: "eighths", TRIPLETS: "triplets", SIXTEENTHS: "sixteenths"}


class Metre(NamedTuple):
    notes: int
    unit: int

    @property
    def beats(self) -> Fraction:
        """The length of a bar in quarter notes."""
        return Fraction(4 * self.notes, self.unit)

    def __str__(self) -> str:
        return f"{self.notes}/{self.unit}"


class Grid(NamedTuple):
    cells_per_beat: int
    cells_per_bar: int

    @property
    def metre(self) -> Metre:
        """The bar in the longest notes that fill it. Seven triplet cells are 7/12."""
        for unit in (4, 8):
            notes, over = divmod(self.cells_per_bar * unit, 4 * self.cells_per_beat)
            if not over:
                return Metre(notes, unit)
        return Metre(self.cells_per_bar, 4 * self.cells_per_beat)

    @property
    def signature(self) -> Metre:
        """The metre as MIDI can spell it: three bars of 7/12 make one of 7/4."""
        return Metre(self.cells_per_bar, 4) if self.metre.unit == 12 else self.metre

    @property
    def label(self) -> bytes:
        """The text event that carries what neither the signature nor the notes can."""
        return b"possibles: %d cells a beat, %d a bar" % self

    @classmethod
    def from_label(cls, text: bytes) -> Self | None:
        found = re.fullmatch(rb"possibles: ([234]) cells a beat, ([1-9]\d?) a bar", text)
        return cls(*map(int, found.groups())) if found else None
