"""Cells to a standard MIDI file, spelt directly: an object a message is far slower."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..files import replacing
from . import notes
from .metre import Grid

if TYPE_CHECKING:
    from ..tree import Symbol

TICKS_PER_BEAT = 480
MAX_DELTA_TICKS = 2**28 - 1
CLOCKS_PER_WHOLE_NOTE = 96


class MidiCell(NamedTuple):
    symbol: "Symbol | None"  # None and the rest sound nothing
    seam: bool
    bpm: float


def write_midi(
    cells: Iterable[MidiCell], path: Path, *, cells_per_beat: int, cells_per_bar: int
) -> None:
    """Write one track on the drum channel, with a marker at each seam, to the last bar line."""
    write_sections([(Grid(cells_per_beat, cells_per_bar), cells)], path)


def write_sections(sections: Sequence[tuple[Grid, Iterable[MidiCell]]], path: Path) -> None:
    """`write_midi` for music that changes its grid, each time at a bar line."""
    track, then = bytearray(), 0
    for tick, event in _events(sections):
        track += _delta(tick - then)
        track += event
        then = tick
    header = struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, TICKS_PER_BEAT, b"MTrk", len(track))
    with replacing(path) as draft:
        draft.write_bytes(header + track)


def _events(sections: Sequence[tuple[Grid, Iterable[MidiCell]]]) -> Iterator[tuple[int, bytes]]:
    channel, marker = notes.DRUM_CHANNEL - 1, _meta(notes.MARKER, b"phrase")
    ons = [bytes([notes.NOTE_ON | channel, note, notes.VELOCITY]) for note in notes.NOTES]
    offs = [bytes([notes.NOTE_OFF | channel, note, 0]) for note in notes.NOTES]
    tick, tempo = 0, None
    for grid, cells in sections:
        count, unit = grid.signature
        signature = bytes([count, unit.bit_length() - 1, CLOCKS_PER_WHOLE_NOTE // unit, 8])
        yield tick, _meta(notes.TIME_SIGNATURE, signature)
        if len(sections) == 1:  # it speaks for the whole file
            yield tick, _meta(notes.TEXT, grid.label)
        start, cell_ticks = tick, TICKS_PER_BEAT // grid.cells_per_beat
        for symbol, seam, bpm in cells:
            if bpm != tempo:
                tempo = bpm
                yield tick, _meta(notes.TEMPO, round(notes.MINUTE_US / bpm).to_bytes(3))
            if seam:
                yield tick, marker
            if symbol is not None and symbol < len(ons):
                yield tick, ons[symbol]
                yield tick + cell_ticks // 2, offs[symbol]
            tick += cell_ticks
        tick += (start - tick) % (cell_ticks * grid.cells_per_bar)
    yield tick, _meta(notes.END_OF_TRACK, b"")


def _meta(kind: int, data: bytes) -> bytes:
    return bytes([notes.META, kind, len(data)]) + data


@lru_cache(maxsize=1024)
def _delta(ticks: int) -> bytes:
    """A wait, seven bits a byte. One too long for four bytes is bridged by an empty text."""
    if ticks > MAX_DELTA_TICKS:
        return _delta(MAX_DELTA_TICKS) + _meta(notes.TEXT, b"") + _delta(ticks - MAX_DELTA_TICKS)
    high = [0x80 | ticks >> shift & 0x7F for shift in (21, 14, 7) if ticks >> shift]
    return bytes([*high, ticks & 0x7F])
