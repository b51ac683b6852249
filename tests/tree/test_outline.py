import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.tree import ROOT
from possibles.engine.tree.odds import likeliest_run
from possibles.engine.tree.outline import Outline
from support.trees import CRASH_FILL, GROOVE, groove_and_fill, random_tree, trees, weights, write


@given(trees(), st.data())
def test_rows_are_the_unfolded_motifs_in_symbol_order_from_wherever_they_start(tree, data):
    motifs = sorted(weights(tree))
    folded = data.draw(st.sets(st.sampled_from(motifs), max_size=3)) if motifs else set()
    outline = Outline(tree, {write(tree, motif) for motif in motifs if motif not in folded})
    shown = [m for m in motifs if not any(m[:n] in folded for n in range(len(m)))]
    rows = list(outline.rows(ROOT, 0.3))
    nodes = [row.node for row in rows]
    assert [tuple(tree.spell(node)) for node in nodes[1:]] == shown
    start = data.draw(st.integers(0, len(shown)))
    assert list(outline.rows(nodes[start], 0.3)) == rows[start:]
    assert list(outline.beyond(nodes[start], 1)) == nodes[start + 1 :]
    assert list(outline.beyond(nodes[start], -1)) == nodes[:start][::-1]


@pytest.mark.parametrize(
    ("bias", "odds"),
    [(0, [4 / 7, 2 / 7, 1 / 7]), (0.5, [0.25, 0.25, 0.5]), (1, [1 / 21, 2 / 21, 6 / 7])],
)
def test_a_leaf_has_the_odds_of_its_whole_phrase(bias, odds):
    tree = groove_and_fill()
    leaves = [row.reach for row in Outline(tree).rows(ROOT, bias) if tree.size(row.node) == 1]
    assert leaves == pytest.approx(odds)


def test_the_likeliest_run_follows_bias():
    tree = groove_and_fill()
    assert [list(likeliest_run(tree, ROOT, bias)) for bias in (0, 1)] == [GROOVE, CRASH_FILL]


def test_a_tree_too_big_opens_with_its_first_siblings_side_by_side():
    tree = random_tree(2500)
    outline = Outline(tree, set())
    outline.spread(ROOT, 15)
    assert list(outline.beyond(ROOT, 1)) == tree.children(ROOT)
