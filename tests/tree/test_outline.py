import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.tree import ROOT
from possibles.engine.tree.odds import likeliest_run
from possibles.engine.tree.outline import Outline, unfold
from support.trees import CRASH_FILL, GROOVE, groove_and_fill, random_tree, trees, weights, write


@given(trees(), st.booleans(), st.data())
def test_rows_hold_the_unfolded_motifs_in_symbol_order_from_wherever_they_start(
    tree, by_runs, data
):
    motifs, outline = sorted(weights(tree)), Outline(tree, by_runs=by_runs)
    ends = [m for m in motifs if not by_runs or len(tree.children(write(tree, m))) != 1]
    folded = data.draw(st.sets(st.sampled_from(ends), max_size=3)) if ends else set()
    for motif in folded:
        outline.set_open(write(tree, motif), False)
    shown = [m for m in motifs if not any(m[:n] in folded for n in range(len(m)))]
    rows = list(outline.rows(ROOT, 0.3))
    heads = [row.head for row in rows]
    assert [tuple(tree.spell(node)) for row in rows for node in row.nodes] == [(), *shown]
    assert all(outline.head(node) == row.head for row in rows for node in row.nodes)
    assert {tuple(tree.spell(row.nodes[-1])) for row in rows} - {()} == set(ends) & set(shown)
    start = data.draw(st.integers(0, len(rows) - 1))
    assert list(outline.rows(heads[start], 0.3)) == rows[start:]
    assert [outline.neighbour(head, 1) for head in heads] == [*heads[1:], None]
    assert [outline.neighbour(head, -1) for head in heads] == [None, *heads[:-1]]


@pytest.mark.parametrize(
    ("bias", "odds"),
    [(0, [4 / 7, 2 / 7, 1 / 7]), (0.5, [0.25, 0.25, 0.5]), (1, [1 / 21, 2 / 21, 6 / 7])],
)
def test_a_leaf_has_the_odds_of_its_whole_phrase(bias, odds):
    tree = groove_and_fill()
    leaves = [row.reach for row in Outline(tree).rows(ROOT, bias) if tree.size(row.head) == 1]
    assert leaves == pytest.approx(odds)


def test_the_likeliest_run_follows_bias():
    tree = groove_and_fill()
    assert [list(map(tree.symbol, likeliest_run(tree, ROOT, b))) for b in (0, 1)] == [
        GROOVE,
        CRASH_FILL,
    ]


def test_a_tree_too_big_fills_its_rows_and_the_finger_opens_one_fold_at_a_time():
    tree = random_tree(2500)
    unfold([(outline := Outline(tree, by_runs=True), ROOT, 0)], 15)
    rows = list(outline.rows(ROOT, 0))
    assert 15 <= len(rows) <= 16
    fold = max((row.nodes[-1] for row in rows if outline.is_folded(row.nodes[-1])), key=tree.size)
    outline.follow(tree.children(fold)[0])
    assert len(list(outline.rows(ROOT, 0))) == len(rows) + len(tree.children(fold))
