"""The events that learning needs, out of a standard MIDI file.

mido refuses files that sequencers write and players accept (unknown chunks, running status across
a system message, a stray key signature). This steps over whatever it does not need.
"""

import re
import struct
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ... import PossiblesError
from ..files import read_file
from . import notes
from .metre import Grid, Metre
from .notes import NOTE_OFF, NOTE_ON, SYSEX
from .tracks import StripLabel, strips_from_label

MAX_FILE_MB = 64
MAX_CHUNKS = 4096
MAX_NOTES = 4_000_000
CUT_SHORT = "the file is cut short; copy or export it again"
# Roland GS "use for rhythm part": a part's number, then 0 for a melodic one.
RHYTHM_PART = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15(.)", re.DOTALL)
PART_CHANNELS = (10, *range(1, 10), *range(11, 17))
XG_PART_MODE = re.compile(rb"\x43.\x4c\x08([\x00-\x0f])\x07(.)", re.DOTALL)  # likewise
RESETS = {
    "GS": re.compile(rb"\x41.\x42\x12\x40\x00\x7f", re.DOTALL),
    "XG": re.compile(rb"\x43.\x4c\x00\x00\x7e", re.DOTALL),
}
PRESSURE, CONTROL, BANK_SELECT = 0xA0, 0xB0, 0


class MidiError(PossiblesError):
    """A MIDI file cannot be learnt from."""


@dataclass
class Chunk:
    """What a track says of itself."""

    first: int  # among the sequence's strikes
    name: str = ""
    strips: tuple[StripLabel, ...] | None = None  # from the label in a file of ours


@dataclass
class Sequence:
    """Tracks that play together. Every time is in ticks."""

    division: int  # ticks a quarter note or, when negative, an SMPTE rate
    ticks: "array[int]" = field(default_factory=lambda: array("q"))
    strikes: bytearray = field(default_factory=bytearray)  # status, note, velocity for each tick
    tempos_us: dict[int, int] = field(default_factory=dict)
    metres: dict[int, Metre] = field(default_factory=dict)
    drum_channels: set[int] = field(default_factory=lambda: {notes.DRUM_CHANNEL})
    banks: dict[int, dict[int, int]] = field(default_factory=dict)  # by channel, then tick
    standards: set[str] = field(default_factory=set)  # whose resets it sends
    chunks: list[Chunk] = field(default_factory=list)
    grid: Grid | None = None  # from the label in a file of ours
    end: int = 0


def read_sequences(path: Path) -> list[Sequence]:
    """The file's one sequence or, in a type 2 file, one for each track."""
    data = _contents(path)
    if len(data) < 14:
        raise MidiError(CUT_SHORT)
    kind, promised, division = struct.unpack_from(">HHh", data, 8)
    if division == 0 or (division < 0 and division & 0xFF == 0):
        raise MidiError("its header gives no timing; export it again")
    sequences, found = [Sequence(division)], 0
    for track, whole in _tracks(data):
        if kind == 2 and found:
            sequences.append(Sequence(division))
        found += 1
        try:
            if not _scan(track, sequences[-1]) and not whole:
                raise MidiError(CUT_SHORT)
        except (IndexError, ValueError):
            damaged = f"track {found} is damaged; copy or export the file again"
            raise MidiError(damaged if whole else CUT_SHORT) from None
    if found < promised:
        raise MidiError(CUT_SHORT)
    return sequences


def _contents(path: Path) -> bytes:
    """The file from its header on, which a RIFF or MacBinary wrapper puts a little way in."""
    try:
        data = read_file(path, MAX_FILE_MB)
    except OSError as error:
        raise MidiError(f"cannot read it: {error.strerror or error}; name a MIDI file") from error
    start = data.find(b"MThd", 0, 4096)
    if start < 0:
        cause = "not a MIDI file" if data else "the file is empty"
        raise MidiError(f"{cause}; export the part as a standard MIDI file (.mid)")
    return data[start:]


def _tracks(data: bytes) -> Iterator[tuple[bytes, bool]]:
    """Each track chunk, and whether all of it is there."""
    at = 0
    for _ in range(MAX_CHUNKS):
        if at + 8 > len(data):
            return
        name, size = struct.unpack_from(">4sI", data, at)
        at += 8 + size
        if name == b"MTrk":
            yield data[at - size : at], at <= len(data)
        elif not name.isalnum():  # padding after the last track
            return
    raise MidiError(f"the limit for a MIDI file is {MAX_CHUNKS:,} tracks; export only the drums")


def _scan(track: bytes, into: Sequence) -> bool:
    """Add a track's events. Returns whether it closed with an end-of-track event."""
    at = tick = running = 0
    size, ticks, strikes, closed = len(track), into.ticks, into.strikes, False
    into.chunks.append(Chunk(len(ticks)))
    room = MAX_NOTES - len(ticks)
    while at < size:  # all the time goes here, so notes come first and call nothing of ours
        if (delta := track[at]) > 0x7F:
            if track[at + 1] > 0x7F:
                delta, at = _number(track, at)
                at -= 1
            else:
                at += 1
                delta = (delta - 0x80) * 0x80 + track[at]
        tick += delta
        if (status := track[at + 1]) < 0x80:
            status, at = running, at - 1
        if NOTE_OFF <= status < PRESSURE:
            running, at = status, at + 4
            if status >= NOTE_ON and (velocity := track[at - 1]):
                if (room := room - 1) < 0:
                    raise MidiError(f"the limit is {MAX_NOTES:,} notes; export less of it")
                ticks.append(tick)
                strikes.append(status)
                strikes.append(track[at - 2])
                strikes.append(velocity)
        elif status >= SYSEX:
            closed, at = _system_event(track, at + 2, status, tick, into)
            if closed:
                break
        elif status:
            if status & 0xF0 == CONTROL and track[at + 2] == BANK_SELECT:
                into.banks.setdefault(status - CONTROL + 1, {})[tick] = track[at + 3]
            running, at = status, at + (3 if 0xC0 <= status < 0xE0 else 4)
        else:
            raise ValueError("data with no status")
    if at > size:
        raise ValueError("an event runs past its track")
    into.end = max(into.end, tick)
    return closed


def _system_event(
    track: bytes, at: int, status: int, tick: int, into: Sequence
) -> tuple[bool, int]:
    """Take in a meta or system event. Returns whether it ends the track, and where it stops."""
    kind = None
    if status == notes.META:
        kind, at = track[at], at + 1
    elif status not in (SYSEX, notes.ESCAPE):  # clock and transport, left in by a recorder
        return False, at + {0xF1: 1, 0xF2: 2, 0xF3: 1}.get(status, 0)
    size, at = _number(track, at)
    data = track[at : at + size]
    if kind == notes.TEMPO and any(data[:3]):
        into.tempos_us[tick] = int.from_bytes(data[:3])
    elif kind == notes.TIME_SIGNATURE and size >= 2 and data[0] and data[1] < 8:
        into.metres[tick] = Metre(data[0], 2 ** data[1])
    elif kind == notes.TEXT:
        into.grid = into.grid or Grid.from_label(data)
        into.chunks[-1].strips = into.chunks[-1].strips or strips_from_label(data)
    elif kind == notes.TRACK_NAME:
        into.chunks[-1].name = data.decode(errors="replace")
    elif status == SYSEX:
        _set_up(data, into)
    return kind == notes.END_OF_TRACK, at + size


def _set_up(sysex: bytes, into: Sequence) -> None:
    """Take in which synthesiser the file is for, and which of its parts play drums."""
    into.standards |= {name for name, reset in RESETS.items() if reset.match(sysex)}
    if part := RHYTHM_PART.match(sysex):
        channel = {PART_CHANNELS[part[1][0] & 0x0F]}
    elif part := XG_PART_MODE.match(sysex):
        channel = {part[1][0] + 1}
    else:
        return
    into.drum_channels = into.drum_channels - channel | (channel if any(part[2]) else set())


def _number(track: bytes, start: int) -> tuple[int, int]:
    """A variable-length number, and where it stops."""
    number = 0
    for at in range(start, start + 4):
        number = number << 7 | track[at] & 0x7F
        if track[at] < 0x80:
            return number, at + 1
    raise ValueError("a number of over four bytes")
