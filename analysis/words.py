"""Reports in plain words and bars.

The ranges and thresholds were set on recorded kicks, snares, cowbells, cymbals and loops.
"""

import math
from dataclasses import dataclass

from .motion import MOTION_FLOOR, SHORTEST_HELD_S
from .phrase import PHRASE
from .report import Report
from .timbre import Timbre
from .vetting import QUARANTINE_WORDS

NO_EVIDENCE = "no evidence"
MIDDLE = "moderate"
LONGEST_ONE_SHOT_S = 5.0


@dataclass(frozen=True)
class Axis:
    """A descriptor's label, the words for its ends, and the values that empty and fill its bar."""

    label: str
    low: str
    high: str
    empty: float
    full: float
    logarithmic: bool = False

    def position(self, value: float) -> float:
        """Where `value` lies on the bar, from 0 to 1."""
        value = min(max(value, self.empty), self.full)
        if self.logarithmic:
            return math.log(value / self.empty) / math.log(self.full / self.empty)
        return (value - self.empty) / (self.full - self.empty)


AXES = {
    "centroid_mean": Axis("brightness", "dark", "bright", 0.45, 0.85),
    "centroid_std": Axis("colour range", "one colour", "shifting", 0.0, 0.22),
    "rolloff_mean": Axis("top end", "muffled", "open", 0.1, 0.85),
    "flatness_mean": Axis("noisiness", "tonal", "noisy", 2e-4, 0.06, logarithmic=True),
    "flux_mean": Axis("change", "smooth", "restless", 0.0, 0.15),
    "zcr_mean": Axis("register", "low", "high", 0.15, 0.85),
    "rms_mean": Axis("body", "sparse", "full", 0.0, 0.13),
    "rms_std": Axis("dynamics", "even", "dynamic", 0.0, 0.14),
    "crest": Axis("punch", "dense", "spiky", 0.5, 3.8),
    "attack_s": Axis("attack", "sharp attack", "slow attack", math.log(0.005), math.log(0.15)),
    "tail_ratio": Axis("tail", "dry", "long tail", math.log(1e-3), 0.0),
    "bass_fraction": Axis("bass", "thin", "bass-heavy", 0.0, 1.0),
    "held_centroid_std": Axis("sweep", "static", "sweeping", 0.0, 0.2),
    "high_ratio": Axis("high note", "choked", "speaks", -1.0, 1.0),
    "chord_flatness_delta": Axis("chord", "clean", "muddy", -0.02, 0.08),
    "motion_slow": Axis("slow motion", "still", "breathing", MOTION_FLOOR, 1.5),
    "motion_mid": Axis("mid motion", "still", "pulsing", MOTION_FLOOR, 1.5),
    "motion_fast": Axis("fast motion", "still", "fluttering", MOTION_FLOOR, 1.5),
}
TRAITS = {  # a figure of a timbre: its axis, and the value from which each word holds
    "centre_hz": (
        Axis("brightness", "dark", "bright", 60, 8000, logarithmic=True),
        ((0, "dark"), (380, "warm"), (1200, "crisp"), (3000, "bright")),
    ),
    "spread_hz": (
        Axis("noisiness", "tonal", "noisy", 60, 8000, logarithmic=True),
        ((0, "tonal"), (900, "noisy")),
    ),
    "bass": (
        Axis("bass", "thin", "bass-heavy", 0, 1),
        ((0, "thin"), (0.2, MIDDLE), (0.7, "bass-heavy")),
    ),
    "punch": (
        Axis("punch", "gradual", "punchy", 0, 1),
        ((0, "gradual"), (0.25, MIDDLE), (0.6, "punchy")),
    ),
}
_ZERO_IS_ABSENT = ("held_centroid_std", "high_ratio", "chord_flatness_delta")
_MOTIONS = ("motion_slow", "motion_mid", "motion_fast")


@dataclass(frozen=True)
class Bar:
    """One descriptor or trait, ready to draw."""

    name: str
    axis: Axis
    value: float
    position: float | None
    """From 0 to 1, or None where there is no evidence."""
    word: str
    """For a descriptor, the nearer end's word in the outer thirds, or else "moderate"."""


def bars(report: Report) -> list[Bar]:
    """The eighteen descriptors in order; none for a quarantined report."""
    if report.descriptors is None:
        return []
    too_short = report.length_s < SHORTEST_HELD_S
    found = []
    for name, value in report.descriptors._asdict().items():
        axis = AXES[name]
        if (name in _ZERO_IS_ABSENT and value == 0) or (
            name in _MOTIONS and too_short and value == MOTION_FLOOR
        ):
            found.append(Bar(name, axis, value, None, NO_EVIDENCE))
        else:
            position = axis.position(value)
            word = axis.low if position < 1 / 3 else axis.high if position > 2 / 3 else MIDDLE
            found.append(Bar(name, axis, value, position, word))
    return found


def traits(timbre: Timbre) -> list[Bar]:
    """What a drum is picked by. Unlike `bars`, these describe what is heard."""
    found = []
    for name, (axis, steps) in TRAITS.items():
        value = getattr(timbre, name)
        found.append(Bar(name, axis, value, axis.position(value), _grade(value, "", *steps)))
    return found


def brightness(timbre: Timbre) -> float:
    """From 0 to 1, to sort by."""
    return TRAITS["centre_hz"][0].position(timbre.centre_hz)


def noisiness(timbre: Timbre) -> float:
    """From 0 to 1, to sort by."""
    return TRAITS["spread_hz"][0].position(timbre.spread_hz)


def character(report: Report) -> str:
    """Three words, such as "dark, tonal, short"; for a quarantined report, what is wrong.

    The third is a one-shot's length, or how a score or a long file moves.
    """
    if report.timbre is None:
        return QUARANTINE_WORDS[report.quarantine or "silent"]
    colour, texture, *_ = (trait.word for trait in traits(report.timbre))
    descriptors = report.descriptors
    if is_one_shot(report):
        shape = _grade(report.length_s, "short", (0.4, "medium"), (0.9, "long"))
    else:
        position, word = max(
            (AXES[name].position(getattr(descriptors, name)), AXES[name].high) for name in _MOTIONS
        )
        shape = _grade(position, "steady", (0.5, word))
    return f"{colour}, {texture}, {shape}"


def is_one_shot(report: Report) -> bool:
    """Whether it is of one hit, and not of a score or a long file."""
    is_short = report.length_s <= LONGEST_ONE_SHOT_S
    return is_short or report.tag == PHRASE.tag or not report.descriptors


def _grade(value: float, lowest: str, *steps: tuple[float, str]) -> str:
    return next((word for start, word in reversed(steps) if value >= start), lowest)
