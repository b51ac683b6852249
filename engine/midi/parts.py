"""A drum part: the notes of one sequence on the drum channel, timed in quarter notes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .metre import Grid, Metre
from .notes import NOTE_ON
from .reading import MidiError, Sequence, read_sequences

Beats = NDArray[np.float64]
DEFAULT_TEMPO_US, DEFAULT_METRE = 500_000, Metre(4, 4)


@dataclass(frozen=True)
class Part:
    name: str
    beat: Beats  # in order; `note`, `velocity` and `tempo_us` run beside it
    note: NDArray[np.uint8]
    velocity: NDArray[np.uint8]
    tempo_us: NDArray[np.int64]
    metres: list[Metre]
    metre_beats: Beats  # where each begins
    end_beat: float
    grid: Grid | None  # known only for a file of ours that still lies on it
    notices: list[str]


def read_parts(path: Path, channel: int | None) -> list[Part]:
    """Each sequence in a file that has notes on `channel`, or on its own drum channels."""
    parts, heard, wanted = [], set(), set()
    for sequence in read_sequences(path):
        strikes = np.frombuffer(sequence.strikes, np.uint8).reshape(-1, 3)
        channels = strikes[:, 0] - (NOTE_ON - 1)
        drum_channels = {channel} if channel else sequence.drum_channels
        heard |= set(np.flatnonzero(np.bincount(channels)).tolist())
        wanted |= drum_channels
        if (ours := np.isin(channels, list(drum_channels))).any():
            ticks = np.frombuffer(sequence.ticks, np.int64)[ours]
            order = np.argsort(ticks, kind="stable")
            parts.append(_part(path.name, sequence, ticks[order], strikes[ours][order]))
    if not heard:
        raise MidiError("it holds no notes; choose a file with a drum part")
    if not parts:
        raise MidiError(
            f"no drums on {_channels(wanted) if wanted else 'any channel'}; "
            f"the notes are on {_channels(heard)}, so choose one with `possibles learn --channel N`"
        )
    return parts


def _channels(numbers: set[int]) -> str:
    return f"channel{'s' * (len(numbers) > 1)} {', '.join(map(str, sorted(numbers)))}"


def _part(name: str, sequence: Sequence, ticks: NDArray[np.int64], strikes: NDArray[Any]) -> Part:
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
    grid = sequence.grid
    if grid and (metres != [grid.signature] or (ticks * grid.cells_per_beat % division).any()):
        grid = None  # edited since we wrote it
    return Part(
        name,
        beats(ticks),
        strikes[:, 1],
        strikes[:, 2],
        tempos_us[np.searchsorted(tempo_ticks, ticks, "right") - 1],
        [grid.metre] if grid else metres,
        beats(metre_ticks),
        float(beats(np.array([sequence.end]))[0]),
        grid,
        notices,
    )


def _changes(events: dict[int, Any], default: object) -> tuple[NDArray[np.int64], list[Any]]:
    """The ticks at which a value changes, from 0 on, and what it changes to."""
    ticks: list[int] = []
    values: list[Any] = []
    for tick, value in sorted(({0: default} | events).items()):
        if values[-1:] != [value]:
            ticks.append(tick)
            values.append(value)
    return np.array(ticks, np.int64), values
