"""MIDI files of one plain layer."""

from possibles.engine.midi.metre import Grid
from possibles.engine.midi.writing import TrackCell, write_sections

NOTES = (36, 38, 56, 49)  # General MIDI's kick, snare, cowbell and crash


def cell(symbol, seam=False, bpm=120):
    """None and the rest sound nothing."""
    return bpm, [TrackCell(None if symbol is None else (*NOTES, None)[symbol], seam=seam)]


def write_midi(cells, path, cells_per_beat=2, cells_per_bar=8):
    write_sections([(Grid(cells_per_beat, cells_per_bar), cells)], path)
