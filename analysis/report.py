"""What an analysis returns."""

import math
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from .kinds import heard_kind
from .timbre import Timbre
from .vetting import Quarantine, VetReport

HEARD_FIGURES = ("kind", "pitch_hz", "length_s")
VET_FIGURES = ("peak", "rms", "dc_ratio", "pinned_fraction")

SPECTRUM_EDGES_HZ = tuple(20 * 2 ** (band / 3) for band in range(31))
"""Thirty bands, each a third of an octave wide, from 20 Hz to 20.48 kHz."""
SPECTRUM_FLOOR_DB = -120.0


class Descriptors(NamedTuple):
    """The eighteen coordinates of the normalised mono signal. docs/analysis.md defines them."""

    centroid_mean: float
    centroid_std: float
    rolloff_mean: float
    flatness_mean: float
    flux_mean: float
    zcr_mean: float
    rms_mean: float
    rms_std: float
    crest: float
    attack_s: float
    tail_ratio: float
    bass_fraction: float
    held_centroid_std: float
    high_ratio: float
    chord_flatness_delta: float
    motion_slow: float
    motion_mid: float
    motion_fast: float


@dataclass(frozen=True)
class LoudnessReport:
    """`integrated_lufs` sums the channels as any meter does; the rest describe their mean."""

    integrated_lufs: float | None
    """None in the rare case that the channels that count are all under the gate."""
    lufs_before: float
    gain_db: float
    peak_reduction_db: float


@dataclass(frozen=True)
class Report:
    """Each stage's result, or None for a stage that a quarantine kept from running.

    For a signal that was never rendered: `Report("w1", "out_of_domain", "bpm is 900")`.
    """

    tag: str
    quarantine: Quarantine | None = None
    detail: str = ""
    """For people: the reason for a quarantine, or a caution about a result."""
    vet: VetReport | None = None
    loudness: LoudnessReport | None = None
    descriptors: Descriptors | None = None
    length_s: float = 0.0
    """How long the sound takes to fall 30 dB for good."""
    spectrum_db: tuple[float, ...] = ()
    """The mean power in each band of SPECTRUM_EDGES_HZ after the gain, in dBFS."""
    timbre: Timbre | None = None
    true_peak_dbtp: float | None = None
    """Of any channel, before the gain."""

    def as_json(self) -> dict[str, Any]:
        """The object that `analyze --json` prints, less its path. Non-finite figures are null."""
        found: dict[str, Any] = {"quarantine": self.quarantine}
        if self.detail:
            found["detail"] = self.detail
        found |= dict.fromkeys((*HEARD_FIGURES, "vet", "loudness", "descriptors"))
        found["true_peak_dbtp"] = self.true_peak_dbtp
        if self.timbre:
            heard = heard_kind(self.timbre), self.timbre.pitch_hz, round(self.length_s, 3)
            found |= zip(HEARD_FIGURES, heard, strict=True)
        if self.vet:
            figures = {name: getattr(self.vet, name) for name in VET_FIGURES}
            found["vet"] = {k: v if math.isfinite(v) else None for k, v in figures.items()}
        if self.loudness:
            found["loudness"] = asdict(self.loudness)
        if self.descriptors:
            named = self.descriptors._asdict().items()
            found["descriptors"] = {f"{name}:{self.tag}": value for name, value in named}
        return found
