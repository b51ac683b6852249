"""Which kind of drum a sound is. `python -m benchmarks.kinds --fit` remakes the table."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from ..dsp import voices
from .stimulus import Samples
from .timbre import LISTENED_S, Timbre

Kind = Literal[voices.Kind, "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)
LONGEST_STROKE_S = 1.2  # even a ride has spent half of itself by then; a stem has not
TABLE_PATH = Path(__file__).with_suffix(".json")


class Discriminant(NamedTuple):
    """A linear discriminant, with a row for each family of drums, such as the open hats."""

    kinds: Sequence[Kind]
    weights: Samples  # a constant, and then one for each figure of a profile

    def odds(self, profiles: Samples) -> Samples:
        """For each profile, how likely each of KINDS is."""
        scores = self.weights[:, 0] + np.einsum("pf,rf->pr", profiles, self.weights[:, 1:])
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds: Samples = np.einsum("pr,rk->pk", shares, np.equal.outer(self.kinds, KINDS))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@cache
def fitted() -> Discriminant:
    rows = json.loads(TABLE_PATH.read_bytes())
    return Discriminant([name.split("/")[0] for name in rows], np.array(list(rows.values())))


def heard_kind(timbre: Timbre, among: Sequence[Kind] = ()) -> Kind:
    """By sound alone: the likeliest of `among`, or of all. What does not die away is no drum."""
    if not among and (timbre.length_s == LISTENED_S or timbre.middle_s > LONGEST_STROKE_S):
        return "other"
    odds = dict(zip(KINDS, fitted().odds(np.array([timbre.profile]))[0], strict=True))
    return max(among or KINDS, key=odds.__getitem__)
