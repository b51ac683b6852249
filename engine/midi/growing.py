"""The two ways from bars to a tree."""

import numpy as np

from ..tree import MAX_MOTIFS, MAX_WEIGHT, ROOT, LimitError, Motifs, Tree
from ..tree.symbols import SYMBOLS
from ..tree.tree import TOO_HEAVY, TOO_MANY
from .bars import BarRows


def by_bars(performances: list[BarRows], motifs_elsewhere: int = 0) -> Tree:
    """Each bar is a phrase, and a branch weighs as many as the bars that pass along it."""
    bars = np.concatenate(performances)
    parents, symbols, counts = [np.array([ROOT])], [np.array([0])], [np.array([0])]
    place = np.zeros(len(bars), np.intp)  # where each bar stands among the motifs of one depth
    first, total = ROOT, 1
    for column in bars.T:
        branch = place * len(SYMBOLS) + column
        passes = np.bincount(branch)
        (taken,) = np.nonzero(passes)
        parents.append(first + taken // len(SYMBOLS))
        symbols.append(taken % len(SYMBOLS))
        counts.append(passes[taken])
        place = (np.cumsum(passes > 0) - 1)[branch]
        first, total = total, total + len(taken)
        if motifs_elsewhere + total - 1 > MAX_MOTIFS:
            raise LimitError(TOO_MANY)
        if passes.max() > MAX_WEIGHT:
            raise LimitError(TOO_HEAVY)
    motifs = Motifs(
        np.concatenate(parents, dtype=np.int32),
        np.concatenate(symbols, dtype=np.int8),
        np.concatenate(counts, dtype=np.int32),
    )
    return Tree(motifs, events=bars.size)


def incrementally(performances: list[BarRows], motifs_elsewhere: int = 0) -> Tree:
    """The paper's parse. The finger starts each performance at the root."""
    tree = Tree()
    tree.motifs_elsewhere = motifs_elsewhere
    for bars in performances:
        tree.parse(bars.tobytes())
    return tree


PARSES = {"bars": by_bars, "incremental": incrementally}
