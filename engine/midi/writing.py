"""Cells to a standard MIDI file, spelt directly: an object a message is far slower."""

import struct
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ..files import replacing
from . import notes
from .metre import Grid
from .tracks import TrackLabel

TICKS_PER_BEAT = 480
MAX_DELTA_TICKS = 2**28 - 1
CLOCKS_PER_WHOLE_NOTE = 96


class TrackCell(NamedTuple):
    """What one track does in one cell."""

    note: int | None = None
    velocity: int = notes.VELOCITY
    seam: bool = False


Cell = tuple[float, Sequence[TrackCell]]
"""A tempo in bpm, and a step for each track. Tracks past the last step are silent."""
Section = tuple[Grid, Iterable[Cell]]


def write_sections(
    sections: Sequence[Section], path: Path, tracks: Sequence[TrackLabel] = ()
) -> None:
    """Write drums, each section to its last bar line, with a marker at the first track's seams.

    With no `tracks`, everything is in one unnamed track. Otherwise the tempo and markers have the
    first to themselves, and each of `tracks` has its name, its label and a text at each seam.
    """
    conductor, named = _Chunk(), [_Chunk() for _ in tracks]
    for chunk, track in zip(named, tracks, strict=True):
        chunk.add(0, _meta(notes.TRACK_NAME, track.name.encode(errors="replace")))
        chunk.add(0, _meta(notes.TEXT, track.label))
    end = _spell(sections, conductor, named)
    chunks = [chunk.closed(end) for chunk in (conductor, *named)]
    header = struct.pack(">4sIHHH", b"MThd", 6, bool(tracks), len(chunks), TICKS_PER_BEAT)
    with replacing(path) as draft:
        draft.write_bytes(b"".join([header, *chunks]))


class _Chunk:
    def __init__(self) -> None:
        self._data, self._tick = bytearray(), 0

    def add(self, tick: int, event: bytes) -> None:
        self._data += _delta(tick - self._tick) + event
        self._tick = tick

    def closed(self, tick: int) -> bytes:
        self.add(tick, _meta(notes.END_OF_TRACK, b""))
        return struct.pack(">4sI", b"MTrk", len(self._data)) + self._data


def _spell(sections: Sequence[Section], conductor: _Chunk, named: list[_Chunk]) -> int:
    """Returns the tick of the last bar line."""
    marker, text = _meta(notes.MARKER, b"phrase"), _meta(notes.TEXT, b"phrase")
    tick, tempo, players = 0, None, named or [conductor]
    for grid, cells in sections:
        count, unit = grid.signature
        signature = bytes([count, unit.bit_length() - 1, CLOCKS_PER_WHOLE_NOTE // unit, 8])
        conductor.add(tick, _meta(notes.TIME_SIGNATURE, signature))
        if len(sections) == 1:  # it speaks for the whole file
            conductor.add(tick, _meta(notes.TEXT, grid.label))
        start, cell_ticks = tick, TICKS_PER_BEAT // grid.cells_per_beat
        for bpm, steps in cells:
            if bpm != tempo:
                tempo = bpm
                conductor.add(tick, _meta(notes.TEMPO, round(notes.MINUTE_US / bpm).to_bytes(3)))
            if steps and steps[0].seam:
                conductor.add(tick, marker)
            for track, (note, velocity, seam) in enumerate(steps):
                if seam and named:
                    players[track].add(tick, text)
                if note is not None:
                    on, off = _messages(note, velocity)
                    players[track].add(tick, on)
                    players[track].add(tick + cell_ticks // 2, off)
            tick += cell_ticks
        tick += (start - tick) % (cell_ticks * grid.cells_per_bar)
    return tick


@cache
def _messages(note: int, velocity: int) -> tuple[bytes, bytes]:
    on, off = (status | notes.DRUM_CHANNEL - 1 for status in (notes.NOTE_ON, notes.NOTE_OFF))
    return bytes([on, note, velocity]), bytes([off, note, 0])


def _meta(kind: int, data: bytes) -> bytes:
    return bytes([notes.META, kind]) + _delta(len(data)) + data


@lru_cache(maxsize=1024)
def _delta(ticks: int) -> bytes:
    """A wait, seven bits a byte. One too long for four bytes is bridged by an empty text."""
    if ticks > MAX_DELTA_TICKS:
        return _delta(MAX_DELTA_TICKS) + _meta(notes.TEXT, b"") + _delta(ticks - MAX_DELTA_TICKS)
    high = [0x80 | ticks >> shift & 0x7F for shift in (21, 14, 7) if ticks >> shift]
    return bytes([*high, ticks & 0x7F])
