"""Vets audio, finds its one gain, and writes it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ... import PossiblesError
from ...analysis.blocks import BLOCK_FRAMES
from ...analysis.loudness import factor_of
from ...analysis.meter import Meter
from ...analysis.peak import CEILING, TruePeak
from ...analysis.vetting import QUARANTINE_WORDS, Quarantine
from ..tree import SOUNDS
from .encoding import Block, check_format, encoding


class QuarantineError(PossiblesError):
    """The sound failed the gate, so no file was written.

    `reason` is the gate's verdict, such as "silent", and `words` says why to a player.
    """

    def __init__(self, reason: Quarantine, words: str, kind: str = "audio") -> None:
        super().__init__(f"no {kind} was written: {words}")
        self.reason, self.words = reason, words


@dataclass(frozen=True)
class Level:
    """How loud a sound was as played, and the gain that its file has."""

    lufs_before: float
    gain_db: float = 0.0
    peak_reduction_db: float = 0.0
    """How far the gain was pulled down, so that the peak stays under its ceiling."""

    @property
    def integrated_lufs(self) -> float:
        """What a meter reads from the file."""
        return self.lufs_before + self.gain_db

    @property
    def factor(self) -> float:
        return factor_of(self.gain_db)


@dataclass(frozen=True)
class Export:
    """An audio file that has been written."""

    path: Path
    rate: int
    frames: int
    level: Level

    @property
    def length_s(self) -> float:
        return self.frames / self.rate


def export_samples(samples: Block, rate: int, path: Path) -> Export:
    """Vet and normalise a (frames, 2) buffer, and write it as 24-bit WAV or FLAC.

    Any file at `path` is replaced. Raises QuarantineError or FileError, having written nothing.
    """
    check_format(path, len(samples), rate)
    blocks = [samples[at : at + BLOCK_FRAMES] for at in range(0, len(samples), BLOCK_FRAMES)]
    level = measure(blocks, rate)
    with encoding(path, rate, level.factor) as write:
        for block in blocks:
            write(block)
    return Export(path, rate, len(samples), level)


def measure(
    blocks: Iterable[Block], rate: int, *, raw: bool = False, voices: int = len(SOUNDS)
) -> Level:
    """The loudness of a sound, and its gain: toward the target or, if `raw`, only under the peak.

    Raises QuarantineError.
    """
    meter = Meter(rate, voices)
    for block in blocks:
        meter.feed(block.T)
    reading = meter.read()
    if reading.gain is None or reading.integrated_lufs is None:
        reason = reading.quarantine or "silent"
        words = f"{QUARANTINE_WORDS[reason]} ({reading.detail})"
        raise QuarantineError(reason, words if reading.peak else "nothing sounded")
    if raw:
        excess_db = max(0.0, 20 * math.log10(reading.peak))
        return Level(reading.integrated_lufs, 0.0 - excess_db, excess_db)
    return Level(reading.integrated_lufs, reading.gain.gain_db, reading.gain.peak_reduction_db)


def headroom_db(blocks: Iterable[Block], *, raw: bool = False) -> float:
    """The gain that takes a sound to -1 dBTP or, if `raw`, its samples to full scale."""
    if raw:
        peak = max((float(abs(block).max()) for block in blocks), default=0)
    else:
        true_peak = TruePeak()
        for block in blocks:
            true_peak.feed(block.T)
        peak = true_peak.read() / CEILING
    return -20 * math.log10(peak) if peak else math.inf
