"""A drum part: the notes of one sequence on the drum channels, timed in quarter notes."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..score import MAX_LAYERS
from .bars import Bytes
from .feel import ON_BEAT, Beats
from .metre import Grid, Metre
from .notes import NOTE_ON
from .ours import PLAIN, still_fit
from .reading import MidiError, Sequence, read_sequences
from .tracks import TrackLabel

GM2_KITS, GM2_MELODIC, XG_KITS = 120, 121, 127  # banks
DEFAULT_TEMPO_US, DEFAULT_METRE = 500_000, Metre(4, 4)


@dataclass(frozen=True)
class Part:
    name: str
    beat: Beats  # in order; the next four run beside it
    note: NDArray[np.uint8]
    velocity: NDArray[np.uint8]
    tempo_us: NDArray[np.int64]
    track: Bytes
    metres: list[Metre]
    metre_beats: Beats  # where each begins; the first is where bar 1 does
    end_beat: float
    grid: Grid | None  # known only for a file of ours that still lies on it
    tracks: tuple[TrackLabel, ...]  # likewise, for one whose notes are still those of its strips
    notices: list[str]


def read_parts(path: Path, channels: Collection[int], downbeat: float | None) -> list[Part]:
    """Each sequence in a file that has notes on `channels`, or drums of its own."""
    try:
        return _read_parts(path, channels, downbeat)
    except MidiError as error:
        raise MidiError(f"{path}: {error}") from error


def _read_parts(path: Path, channels: Collection[int], downbeat: float | None) -> list[Part]:
    parts, heard, wanted = [], set(), set(channels)
    for sequence in read_sequences(path):
        strikes = np.frombuffer(sequence.strikes, np.uint8).reshape(-1, 3)
        channel, ticks = strikes[:, 0] - (NOTE_ON - 1), np.frombuffer(sequence.ticks, np.int64)
        heard |= set(np.flatnonzero(np.bincount(channel)).tolist())
        wanted |= set() if channels else sequence.drum_channels
        is_drum = np.isin(channel, list(channels or sequence.drum_channels))
        if not channels:
            _follow_banks(sequence, channel, ticks, is_drum)
        if len(drums := np.flatnonzero(is_drum)):
            order = drums[np.argsort(ticks[drums], kind="stable")]
            parts.append(_part(path.name, sequence, order, downbeat))
    if not heard:
        raise MidiError("it holds no notes; choose a file with a drum part")
    if not parts:
        raise MidiError(
            f"no drums on {_channels(wanted) if wanted else 'any channel'}; the notes are on "
            f"{_channels(heard)}, so name each with drums: `possibles learn --channel N`"
        )
    if silent := set(channels) - heard:
        parts[0].notices.append(f"{path.name} has no notes on {_channels(silent)}")
    return parts


def _channels(numbers: set[int]) -> str:
    return f"channel{'s' * (len(numbers) > 1)} {', '.join(map(str, sorted(numbers)))}"


def _follow_banks(
    sequence: Sequence, channel: Bytes, ticks: NDArray[np.int64], is_drum: NDArray[np.bool_]
) -> None:
    """Any channel plays drums while it has a bank of kits."""
    # On Roland's synthesisers, Yamaha's bank of kits holds the MT-32's melodic sounds.
    kits = [GM2_KITS] if sequence.standards == {"GS"} else [GM2_KITS, XG_KITS]
    for number, changes in sequence.banks.items():
        (ours,) = np.nonzero(channel == number)
        starts, banks = _changes(changes, 0)
        bank = np.array(banks)[np.searchsorted(starts, ticks[ours], "right") - 1]
        is_drum[ours] = is_drum[ours] & (bank != GM2_MELODIC) | np.isin(bank, kits)


def _part(name: str, sequence: Sequence, order: NDArray[np.intp], downbeat: float | None) -> Part:
    """The part made of the sequence's strikes at `order`."""
    ticks = np.frombuffer(sequence.ticks, np.int64)[order]
    strikes = np.frombuffer(sequence.strikes, np.uint8).reshape(-1, 3)
    note, velocity = (np.minimum(strikes[:, at][order], 127) for at in (1, 2))
    tempo_ticks, tempos = _changes(sequence.tempos_us, DEFAULT_TEMPO_US)
    metre_ticks, metres = _changes(sequence.metres, DEFAULT_METRE)
    tempos_us, division, notices = np.array(tempos), sequence.division, []

    def beats(ticks: NDArray[Any]) -> Beats:
        if division > 0:
            return np.asarray(ticks / division)
        frames_per_s = 30 / 1.001 if division >> 8 == -29 else -(division >> 8)
        per_tick = 1e6 / (frames_per_s * (division & 0xFF) * tempos_us)
        starts = np.cumsum([0, *np.diff(tempo_ticks) * per_tick[:-1]])
        at = np.searchsorted(tempo_ticks, ticks, "right") - 1
        return np.asarray(starts[at] + (ticks - tempo_ticks[at]) * per_tick[at])

    if division < 0:
        source = "its tempo" if sequence.tempos_us else "120 bpm, as it gives no tempo"
        notices.append(f"{name} is timed in SMPTE frames; beats are counted at {source}")
    starts, metres = _bar_lines(beats(metre_ticks).tolist(), metres, downbeat)
    grid = sequence.grid
    if grid and (metres != [grid.signature] or (ticks * grid.cells_per_beat % division).any()):
        grid = None  # edited since we wrote it
    tracks, track = _tracks(sequence, order)
    return Part(
        name,
        beats(ticks),
        note,
        velocity,
        tempos_us[np.searchsorted(tempo_ticks, ticks, "right") - 1],
        track,
        [grid.metre] if grid else metres,
        np.array(starts),
        float(beats(np.array([sequence.end]))[0]),
        grid,
        tracks if still_fit(tracks, track, note, velocity) else (),
        notices,
    )


def _bar_lines(
    beats: list[float], stated: list[Metre], downbeat: float | None
) -> tuple[list[float], list[Metre]]:
    """Where each run of equal bars starts, from bar 1 on. Every signature starts a bar."""
    starts, metres = [downbeat or 0.0], stated[:1]
    for beat, metre in zip(beats[1:], stated[1:], strict=True):
        bar = metres[-1].notes * 4 / metres[-1].unit
        if beat < starts[-1] + ON_BEAT:
            metres[-1] = metre
        elif downbeat is None and starts == [0] and beat < bar - ON_BEAT:  # after a pickup
            starts, metres = [beat], [metre]
        elif metre != metres[-1] or abs(math.remainder(beat - starts[-1], bar)) > ON_BEAT:
            starts.append(beat)
            metres.append(metre)
    return starts, metres


def _tracks(sequence: Sequence, order: NDArray[np.intp]) -> tuple[tuple[TrackLabel, ...], Bytes]:
    """The layers that a file says it has, and which each strike is in: MAX_LAYERS for none."""
    chunks = sequence.chunks
    tracks = tuple(TrackLabel(chunk.name, chunk.strips) for chunk in chunks if chunk.strips)
    if not tracks:
        return PLAIN if sequence.grid else (), np.zeros(len(order), np.uint8)
    is_layer = np.array([bool(chunk.strips) for chunk in chunks])
    layer = np.where(is_layer, is_layer.cumsum() - 1, MAX_LAYERS).clip(max=MAX_LAYERS)
    within = np.searchsorted([chunk.first for chunk in chunks], order, "right") - 1
    return tracks, layer[within].astype(np.uint8)


def _changes(events: dict[int, Any], default: object) -> tuple[NDArray[np.int64], list[Any]]:
    """The ticks at which a value is stated, from 0 on, and the values."""
    ticks, values = zip(*sorted(({0: default} | events).items()), strict=True)
    return np.array(ticks, np.int64), list(values)
