"""How one drum is best shared among strips: by its notes, and by how hard it is struck."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bars import STRIPS

VELOCITIES = np.arange(128)
LEAST_STEP = 20  # between two strips' velocities; less is an uneven hand, not an accent
LEAST_SHARE = 0.04  # of a drum's hits, for a strip that differs only in velocity
# Gains are counted in notes saved. A hit this far from its velocity is as bad as a lost one,
WRONG_VELOCITY = 60
OWN_NOTE = 0.4  # and one that keeps its voice but not its number is this much of a loss.

Counts = NDArray[np.int64]  # hits, by note and velocity


class Share(NamedTuple):
    """The hits that one strip plays."""

    notes: tuple[int, ...]
    softest: int = 0
    loudest: int = 127

    def among(self, counts: Counts) -> Counts:
        return counts[list(self.notes), self.softest : self.loudest + 1]

    def note(self, counts: Counts) -> int:
        return self.notes[int(self.among(counts).sum(axis=1).argmax())]

    def velocity(self, counts: Counts) -> int:
        hits = self.among(counts).sum(axis=0)
        return round(float(hits @ VELOCITIES[self.softest : self.loudest + 1] / hits.sum()))


def sharings(notes: tuple[int, ...], counts: Counts) -> tuple[list[list[Share]], list[float]]:
    """The drum on one strip, on two and so on, and what each further strip gains."""
    ways, gains = [[Share(notes)]], [np.inf]
    least = max(LEAST_SHARE * ways[0][0].among(counts).sum(), 1)
    splits: dict[Share, tuple[float, list[Share]]] = {}
    while len(shares := ways[-1]) < STRIPS:
        for share in shares:
            if share not in splits:
                splits[share] = max(_by_note(share, counts), _by_velocity(share, counts, least))
        best = max(shares, key=lambda share: splits[share][0])
        gain, halves = splits[best]
        if not halves:
            break
        ways.append([share for share in shares if share != best] + halves)
        gains.append(min(gain, gains[-1]))  # it cannot be had without the one before
    return ways, gains[1:]


def _by_note(share: Share, counts: Counts) -> tuple[float, list[Share]]:
    """The second commonest note goes apart."""
    hits = share.among(counts).sum(axis=1)
    if np.count_nonzero(hits) < 2:
        return 0, []
    second = np.argsort(-hits, kind="stable")[1]
    apart = share.notes[second]
    others = tuple(note for note in share.notes if note != apart)
    return OWN_NOTE * hits[second], [share._replace(notes=notes) for notes in (others, (apart,))]


def _by_velocity(share: Share, counts: Counts, least: float) -> tuple[float, list[Share]]:
    """Soft and loud go apart where that leaves the least squared error (Otsu, 1979)."""
    hits = share.among(counts).sum(axis=0)
    soft = hits.cumsum()
    sums = (hits * VELOCITIES[share.softest : share.loudest + 1]).cumsum()
    loud = soft[-1] - soft
    step = (sums[-1] - sums) / np.maximum(loud, 1) - sums / np.maximum(soft, 1)
    gain = soft / soft[-1] * loud * (step / WRONG_VELOCITY) ** 2 * (np.minimum(soft, loud) >= least)
    at = int(gain.argmax())
    if not gain[at] or step[at] < LEAST_STEP:
        return 0, []
    edge = share.softest + at
    return float(gain[at]), [share._replace(softest=edge + 1), share._replace(loudest=edge)]
