"""Ranking sounds by how like a target they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import PossiblesError
from .report import Descriptors, Report
from .words import AXES

QUARANTINE_SCORE = -50.0
LOWEST_VETTED_SCORE = -49.0

# Three measurements of one percept, which share one vote.
BRIGHTNESS_CLUSTER = ("centroid_mean", "rolloff_mean", "zcr_mean")
_WEIGHTS = np.array(
    [
        1 / len(BRIGHTNESS_CLUSTER) if name in BRIGHTNESS_CLUSTER else 1.0
        for name in Descriptors._fields
    ]
)
# Where all the sounds agree, standardising would make rounding error count as a difference.
LEAST_DEVIATION_OF_BAR = 0.05
_LEAST_DEVIATIONS = LEAST_DEVIATION_OF_BAR * np.array(
    [AXES[name].full - AXES[name].empty for name in Descriptors._fields]
)


class LikenessError(PossiblesError):
    """Sounds that cannot be compared."""


class Match(NamedTuple):
    """A candidate's place in the sequence that was ranked, and its score."""

    candidate: int
    score: float
    """0 for the same sound, lower the less alike, and QUARANTINE_SCORE only in quarantine."""


def rank(target: Report, candidates: Sequence[Report]) -> list[Match]:
    """Every candidate, best first, with ties in the order given.

    A score is minus the distance to the target, once each descriptor is divided by its standard
    deviation over the target and the vetted candidates. So scores compare only within one ranking.
    """
    if target.descriptors is None:
        reason = target.detail or target.quarantine
        raise LikenessError(f"the sound to match is quarantined ({reason}); choose another")
    vetted = {k: report.descriptors for k, report in enumerate(candidates) if report.descriptors}
    if others := {candidates[k].tag for k in vetted} - {target.tag}:
        raise LikenessError(
            f":{min(others)} descriptors cannot be compared with :{target.tag}; "
            "analyse both in the same way"
        )
    values = np.array([target.descriptors, *vetted.values()])
    standardised = values / np.maximum(values.std(axis=0), _LEAST_DEVIATIONS)
    distances = np.sqrt((_WEIGHTS * (standardised[1:] - standardised[0]) ** 2).sum(axis=1))
    nearest_first = sorted(zip(distances.tolist(), vetted, strict=True))
    return [
        *(Match(k, max(0.0 - distance, LOWEST_VETTED_SCORE)) for distance, k in nearest_first),
        *(Match(k, QUARANTINE_SCORE) for k in range(len(candidates)) if k not in vetted),
    ]
