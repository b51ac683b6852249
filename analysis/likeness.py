"""Ranking sounds by how like a target they are, by their timbre alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import PossiblesError
from .kinds import Discriminant, fitted
from .report import Report
from .stimulus import Samples
from .timbre import COMPARED

QUARANTINE_SCORE = -50.0  # far below any two sounds


class LikenessError(PossiblesError):
    """Sounds that cannot be compared."""


class Match(NamedTuple):
    """A candidate's place in the sequence that was ranked, and its score."""

    candidate: int
    score: float
    """0 for the same sound, lower the less alike, and QUARANTINE_SCORE only in quarantine."""


def rank(target: Report, candidates: Sequence[Report]) -> list[Match]:
    """Every candidate, best first, with ties in the order given.

    A score is minus the distance between two sounds, whatever else is ranked beside them.
    """
    if target.timbre is None:
        reason = target.detail or target.quarantine
        raise LikenessError(f"the sound to match is quarantined ({reason}); choose another")
    vetted = {k: report.timbre.profile for k, report in enumerate(candidates) if report.timbre}
    points = places(np.array([target.timbre.profile, *vetted.values()]), fitted())
    distances = np.linalg.norm(points[1:] - points[0], axis=1).round(6)
    return [
        *(Match(k, 0.0 - far) for far, k in sorted(zip(distances.tolist(), vetted, strict=True))),
        *(Match(k, QUARANTINE_SCORE) for k in range(len(candidates)) if k not in vetted),
    ]


def places(profiles: Samples, table: Discriminant) -> Samples:
    """A point for each profile. The odds of each kind draw drums of one kind together."""
    return np.hstack([profiles[:, :COMPARED], table.odds(profiles)])
