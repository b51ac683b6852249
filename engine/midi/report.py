"""What learning kept, where it went, what was left out, and why."""

from dataclasses import dataclass

from ..score import Layer, Strip
from ..score.faces import face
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
    layers: tuple[Layer, ...]
    hits: tuple[tuple[int, ...], ...]  # by layer and strip
    left_out: dict[str, int]  # notes, by reason, most first
    notices: tuple[str, ...]  # where the files asked for something that a score cannot hold

    @property
    def kept(self) -> int:
        return sum(map(sum, self.hits))

    @property
    def notes(self) -> int:
        return self.kept + sum(self.left_out.values())

    @property
    def summary(self) -> str:
        """One line, for the screen."""
        return f"Learnt {self._music}; kept {self._share}."

    @property
    def lines(self) -> list[str]:
        """The whole account, but for the notices."""
        lines = [
            f"learnt    {self._music}, {self.grid.cells_per_bar} cells a bar",
            f"kept      {self._share}, as {counted(self.motifs, 'motif')}",
        ]
        width = max(len(layer.name) for layer in self.layers)
        for layer, hits in zip(self.layers, self.hits, strict=True):
            rows = [_row(*each) for each in zip(layer.strips, hits, strict=True) if each[1]]
            for at, row in enumerate(rows or ["silent"]):
                lines.append(f"  {'' if at else layer.name:{max(width, 6)}}  {row}")
        if self.left_out:
            reasons = (f"{number:,} {reason}" for reason, number in self.left_out.items())
            lines.append(f"left out  {', '.join(reasons)}")
        if self.empty_bars:
            lines.append(f"skipped   {counted(self.empty_bars, 'empty bar')}")
        return lines

    @property
    def _share(self) -> str:
        layers = counted(len(self.layers), "layer")
        return f"{self.kept:,} of {counted(self.notes, 'note')} in {layers}"

    @property
    def _music(self) -> str:
        grid = GRID_WORDS[self.grid.cells_per_beat]
        return f"{counted(self.bars, 'bar')} of {self.metre} in {grid} at {self.bpm:g} bpm"


def _row(strip: Strip, hits: int) -> str:
    label = face(strip.voice, strip.velocity).label
    return f"{hits:>6,} {label:16} note {strip.midi_note}, velocity {strip.velocity}"
