"""What learning kept, what it left out, and why."""

from dataclasses import dataclass

from ..tree import SOUNDS
from ..words import counted
from .metre import GRID_WORDS, Grid, Metre


@dataclass(frozen=True)
class Summary:
    metre: Metre
    bpm: float
    grid: Grid
    bars: int
    empty_bars: int  # skipped between the first hit of a part and its last
    motifs: int
    kept: tuple[int, ...]  # hits, by sound
    left_out: dict[str, int]  # notes, by reason, most first
    notices: tuple[str, ...]  # where the files asked for something that a score cannot hold

    @property
    def notes(self) -> int:
        return sum(self.kept) + sum(self.left_out.values())

    @property
    def summary(self) -> str:
        """One line, for the screen."""
        return f"Learnt {self._music}; kept {sum(self.kept):,} of {counted(self.notes, 'note')}."

    @property
    def lines(self) -> list[str]:
        """The whole account, but for the notices."""
        kept = {sound.word: hits for sound, hits in zip(SOUNDS, self.kept, strict=True) if hits}
        lines = [
            f"learnt    {self._music}, {self.grid.cells_per_bar} cells a bar",
            f"tree      {counted(self.motifs, 'motif')}",
            f"kept      {sum(self.kept):,} of {counted(self.notes, 'note')}: {_listed(kept)}",
        ]
        if self.left_out:
            lines.append(f"left out  {_listed(self.left_out)}")
        if self.empty_bars:
            lines.append(f"skipped   {counted(self.empty_bars, 'empty bar')}")
        return lines

    @property
    def _music(self) -> str:
        grid = GRID_WORDS[self.grid.cells_per_beat]
        return f"{counted(self.bars, 'bar')} of {self.metre} in {grid} at {self.bpm:g} bpm"


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items())
