"""How the machine leans on the tree under a bias: exact figures, never sampled ones."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from .arena import ROOT, along_paths, is_linked
from .symbols import SYMBOLS
from .tree import Tree
from .walk import lean


@dataclass(frozen=True)
class Statistics:
    phrase_cells: float  # the expected length of a phrase
    shares: tuple[float, ...]  # each symbol's share of all cells, in the long run
    on_bar: float  # the chance that a phrase keeps to the bar


def menu(tree: Tree, node: int, bias: float) -> dict[int, float]:
    """The odds of each branch under `node`, in symbol order."""
    weights = {child: lean(tree.count(child), bias) for child in tree.children(node)}
    total = sum(weights.values())
    return {child: weight / total for child, weight in weights.items()}


def likeliest_run(tree: Tree, node: int, bias: float) -> Iterator[int]:
    """What follows `node` if the machine takes the likeliest branch at every fork."""
    way = (bias < 0.5) - (bias > 0.5)  # whether the bias law favours weight, or its lack
    while ways := tree.children(node):
        yield (
            node := max(ways, key=lambda child: way * tree.count(child)) if ways[1:] else ways[0]
        )


def phrase_odds(tree: Tree, nodes: Iterable[int], bias: float) -> float:
    return math.prod(menu(tree, tree.parent(node), bias)[node] for node in nodes)


def statistics(tree: Tree, bias: float, cells_per_bar: int) -> Statistics | None:
    """Figures for the whole tree, or None if it is empty. Safe beside an editing thread."""
    nodes = tree.nodes()
    if nodes["size"][ROOT] == 1:
        return None
    parent = nodes["parent"]
    weight = lean(np.maximum(nodes["count"], 1), bias) * is_linked(nodes)
    weight[ROOT] = 0.0
    menu_weight = np.bincount(parent, weight, len(nodes))
    odds = np.divide(weight, menu_weight[parent], out=weight, where=weight > 0)
    odds[ROOT] = 1.0
    reach = along_paths(np.multiply, odds, parent, np.float64)
    reach[ROOT] = 0.0
    cells = np.bincount(nodes["symbol"], reach, len(SYMBOLS))
    # Whole bars do, and so does a loop: the longest phrase, if it divides the bar.
    longest = int(nodes["depth"][reach > 0].max(initial=1))
    unit = cells_per_bar if cells_per_bar % longest else longest
    ends_on_bar = (menu_weight == 0) & (nodes["depth"] % unit == 0)
    shares = tuple((cells / cells.sum()).tolist())
    return Statistics(float(cells.sum()), shares, float(reach[ends_on_bar].sum()))


def percent(odds: float) -> str:
    """Odds in at most four characters. Only what is certain reads 100%, and only never reads 0%."""
    if 0 < odds < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= odds < 1 - 1e-9 else f"{odds:.0%}"
