"""The bias law, the generator and one step of the walk.

These are plain Python over the arena's columns, and the audio kernel compiles the very same
functions. They keep to what numba understands, and no half-seen edit can lead them astray.
"""

import secrets
from collections.abc import Iterator
from typing import Any

from .arena import ROOT
from .symbols import SYMBOLS, Symbol
from .tree import Tree

WAYS = len(SYMBOLS)
WORD = 0xFFFFFFFF


def lean(count: Any, bias: float) -> Any:
    """The bias law: what a count, or an array of them, weighs in the draw."""
    return count ** power_of(bias)


def power_of(bias: float) -> float:
    return 1.0 - 2.0 * min(max(bias, -1.0), 1.0)


def draw(state: int) -> tuple[int, float]:
    """mulberry32: the next state, and a number from 0 up to 1."""
    state = (state + 0x6D2B79F5) & WORD
    t = (state ^ state >> 15) * (1 | state) & WORD
    t = (t + (t ^ t >> 7) * (61 | t) & WORD) ^ t
    return state, (t ^ t >> 14) / (WORD + 1)


def descend(links: Any, counts: Any, node: int, bias: float, state: int) -> tuple[int, int]:
    """Draw a branch under `node`: the child, or the root at a leaf, and the next state."""
    ways, pick = 0, ROOT
    for symbol in range(WAYS):
        if links[node, symbol]:
            ways, pick = ways + 1, links[node, symbol]
    if not ways:
        return ROOT, state
    state, chance = draw(state)
    if ways == 1:  # as in most of any phrase, and weighing is most of the work
        return pick, state
    total, power = 0.0, power_of(bias)
    for symbol in range(WAYS):
        child = links[node, symbol]
        if child:
            total += (counts[child] or 1) ** power
    left = chance * total
    for symbol in range(WAYS):
        child = links[node, symbol]
        if child:
            pick = child
            left -= (counts[child] or 1) ** power
            if left <= 0.0:
                break
    return pick, state


def step(links: Any, counts: Any, reader: int, bias: float, state: int) -> tuple[int, bool, int]:
    """One cell: the node spoken (the root if the tree is empty), its seam, and the next state."""
    pick, state = descend(links, counts, reader, bias, state)
    seam = reader == ROOT or pick == ROOT
    if pick == ROOT:
        pick, state = descend(links, counts, ROOT, bias, state)
    return pick, seam and pick != ROOT, state


def new_seed() -> int:
    return secrets.randbits(32)


def walk(tree: Tree, bias: float = 0.0, seed: int | None = None) -> Iterator[tuple[Symbol, bool]]:
    """Each cell's symbol and whether it is a seam, for as long as the tree holds anything."""
    reader, state = ROOT, new_seed() if seed is None else seed & WORD
    while True:
        reader, seam, state = step(tree.links, tree.counts, reader, bias, state)
        if reader == ROOT:
            return
        yield tree.symbol(reader), seam
