"""A take's cells as a MIDI file, with a track for each layer that played in them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from ..machine import Cell, Said
from ..midi.metre import Grid
from ..midi.ours import PLAIN
from ..midi.tracks import TrackLabel
from ..midi.writing import TrackCell, write_sections
from ..score import Layer
from .stretch import grid_of


def write_cells(cells: Sequence[Cell], layers: Mapping[int, Layer], path: Path) -> None:
    """`layers` is by tree. One plain layer at a time makes a single track, as in a render."""
    trees = list(dict.fromkeys(said.tree for cell in cells for said in cell.layers))
    tracks = [TrackLabel.of(layers.get(tree, Layer())) for tree in trees]
    is_plain = set(tracks) == set(PLAIN) and not any(cell.layers[1:] for cell in cells)

    def steps(cell: Cell) -> list[TrackCell]:
        by_tree = {said.tree: _step(said) for said in cell.layers}
        return [by_tree.get(tree, TrackCell()) for tree in (by_tree if is_plain else trees)]

    sections = [
        (Grid(*grid), [(cell.bpm, steps(cell)) for cell in section])
        for grid, section in groupby(cells, grid_of)
    ]
    write_sections(sections, path, [] if is_plain else tracks)


def _step(said: Said) -> TrackCell:
    return TrackCell(said.midi_note({}), said.velocity, said.seam)
