"""Trees for tests and benchmarks."""

import random

import numpy as np
from hypothesis import strategies as st

from possibles.engine.tree import ROOT, Motifs, Tree

GROOVE = [0, 4, 1, 4, 0, 0, 1, 4]
COWBELL_FILL = [0, 4, 1, 4, 0, 2, 1, 2]
CRASH_FILL = [0, 4, 1, 4, 1, 1, 1, 3]


def write(tree, symbols, node=ROOT):
    for symbol in symbols:
        node = tree.plant(node, symbol)
    return node


def tree_of(*phrases):
    tree = Tree()
    for phrase in phrases:
        write(tree, phrase)
    return tree


def groove_and_fill():
    tree = tree_of(GROOVE, COWBELL_FILL, CRASH_FILL)
    for motif, count in ((GROOVE[:5], 6), (GROOVE[:6], 4), (COWBELL_FILL[:6], 2)):
        tree.weigh(write(tree, motif), count)
    return tree


def weights(tree):
    """Every motif, as a tuple of symbols, with its weight."""
    found, stack = {}, [(ROOT, ())]
    while stack:
        node, motif = stack.pop()
        for child in tree.children(node):
            found[*motif, tree.symbol(child)] = tree.count(child)
            stack.append((child, (*motif, tree.symbol(child))))
    return found


def random_tree(motifs, seed=0):
    """A bushy tree of exactly that many motifs."""
    rng = random.Random(seed)
    parent, symbol, places = [ROOT], [0], [(ROOT, s) for s in range(5)]
    for node in range(1, motifs + 1):
        pick = rng.randrange(len(places))
        places[pick], places[-1] = places[-1], places[pick]
        above, way = places.pop()
        parent.append(above)
        symbol.append(way)
        places += [(node, s) for s in range(5)]
    count = np.random.default_rng(seed).integers(1, 10, motifs + 1, np.int32)
    return Tree(Motifs(np.array(parent, np.int32), np.array(symbol, np.int8), count))


phrases = st.lists(st.integers(0, 4), min_size=1, max_size=9)


@st.composite
def trees(draw):
    """Small trees with uneven weights, and cut branches left in their arenas."""
    tree = Tree()
    for phrase in draw(st.lists(phrases, max_size=12)):
        tree.weigh(draw(st.sampled_from(tree.path(write(tree, phrase)))), draw(st.integers(1, 99)))
    for phrase in draw(st.lists(phrases, max_size=2)):
        tree.unlink(draw(st.sampled_from(tree.path(write(tree, phrase)))))
    return tree
