"""A take's cells as a MIDI file, with a track for each layer that played in them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from ..machine import Cell, Said
from ..midi.metre import Grid
from ..midi.tracks import Track
from ..midi.writing import Step, write_sections
from ..score import Layer
from .stretch import grid_of


def write_cells(cells: Sequence[Cell], layers: Mapping[int, Layer], path: Path) -> None:
    """`layers` is by tree. One plain layer at a time makes a single track, as in a render."""
    trees = list(dict.fromkeys(said.tree for cell in cells for said in cell.layers))
    tracks = [Track.of(layers.get(tree, Layer())) for tree in trees]
    is_plain = set(tracks) == {Track.of(Layer())} and not any(cell.layers[1:] for cell in cells)

    def steps(cell: Cell) -> list[Step]:
        by_tree = {said.tree: _step(said) for said in cell.layers}
        return [*by_tree.values()] if is_plain else [by_tree.get(tree, Step()) for tree in trees]

    sections = [
        (Grid(*grid), [(cell.bpm, steps(cell)) for cell in section])
        for grid, section in groupby(cells, grid_of)
    ]
    write_sections(sections, path, [] if is_plain else tracks)


def _step(said: Said) -> Step:
    return Step(said.midi_note({}), said.velocity, said.seam)
