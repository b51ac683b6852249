"""The ten laws that make it this instrument and not another."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest

from possibles.engine.score import Score, default_score, read_score, write_score
from possibles.engine.tree import ROOT, Symbol, Tree, walk
from possibles.engine.tree.hand import Hand
from support.machines import Offline
from support.screens import playing
from support.trees import GROOVE, groove_and_fill, tree_of, weights, write


def test_1_planting_a_branch_that_exists_moves_no_weight():
    tree = groove_and_fill()
    before = weights(tree)
    assert tree.spell(write(tree, GROOVE)) == GROOVE
    assert weights(tree) == before


def test_2_weight_lives_on_the_child_and_the_root_has_none():
    tree = tree_of([0, 1])
    tree.bump(ROOT)
    assert tree.drop(ROOT) == ROOT
    tree.bump(write(tree, [0, 1]))
    assert tree.count(ROOT) == 0
    assert weights(tree) == {(0,): 1, (0, 1): 2}


def test_3_a_branch_at_zero_is_cut_with_everything_under_it():
    tree = tree_of([0, 1, 2, 3], [0, 4])
    leaf = write(tree, [0, 1, 2, 3])
    assert tree.spell(tree.drop(write(tree, [0, 1]))) == [0]
    assert weights(tree) == {(0,): 1, (0, 4): 1}
    assert not tree.holds(leaf)


def test_4_nothing_that_the_hand_does_makes_a_sound():
    machine = Offline(groove_and_fill(), playing=False)
    hand = Hand(machine.tree)
    writes = [lambda symbol=symbol: hand.write(symbol) for symbol in Symbol]
    for act in (*writes, hand.heavier, hand.lighter, hand.lighter, hand.history.undo, hand.forget):
        act()
        assert not machine.seconds(0.1).any()
    assert machine.cells() == []


def test_5_a_leaf_costs_no_time():
    machine = Offline(tree_of([0, 1, 2]))
    cells = machine.cells(7)
    assert [cell.layers[0].symbol for cell in cells] == [0, 1, 2, 0, 1, 2, 0]
    assert [cell.layers[0].seam for cell in cells] == [True, False, False] * 2 + [True]
    assert set(np.diff([cell.frame for cell in cells])) == {12_000}


def test_6_a_branch_written_between_two_cells_is_in_the_next_menu():
    machine = Offline(groove_and_fill())
    machine.tree.plant(machine.cells(8)[-1].layers[0].node, Symbol.COWBELL)
    (ninth,) = machine.cells(1)
    assert (ninth.layers[0].symbol, ninth.layers[0].seam) == (Symbol.COWBELL, False)


def test_7_a_rest_is_drawn_like_a_sound_and_plays_nothing():
    said = Counter(symbol for symbol, _ in islice(walk(tree_of([0], [4]), seed=1), 10_000))
    assert said[Symbol.REST] / 10_000 == pytest.approx(0.5, abs=0.02)
    machine = Offline(tree_of([4]))
    assert not machine.seconds(1).any()
    assert [cell.layers[0].symbol for cell in machine.cells()] == [Symbol.REST] * 4


@pytest.mark.parametrize(("bias", "gamma"), [(-1, 3), (-0.5, 2), (0, 1), (0.5, 0), (1, -1)])
def test_8_a_branch_is_drawn_in_proportion_to_its_count_to_the_gamma(bias, gamma):
    tree = Tree()
    for symbol in range(4):
        tree.weigh(tree.plant(ROOT, symbol), symbol + 1)
    said = Counter(symbol for symbol, _ in islice(walk(tree, bias, seed=3), 100_000))
    law = np.arange(1.0, 5) ** gamma
    assert [said[s] / 100_000 for s in range(4)] == pytest.approx(law / law.sum(), abs=0.007)


def test_9_the_tree_persists_and_the_walk_does_not(tmp_path):
    score, path = default_score(), tmp_path / "score.json"
    write_score(score, path)
    before = path.read_bytes()
    Offline(score.tree).cells(13)
    write_score(score, path)
    assert path.read_bytes() == before
    walks = [Offline(read_score(path).tree, seed=None).cells(800) for _ in range(2)]
    assert [cells[0].layers[0].seam for cells in walks] == [True, True]
    assert [cell.layers[0].symbol for cell in walks[0]] != [
        cell.layers[0].symbol for cell in walks[1]
    ]


async def test_10_bias_moves_the_edges_on_screen_and_never_the_weight_bars():
    def drawn(player, characters):
        segments = [segment for strip in player.strips[1:17] for segment in strip.crop(0, 60)]
        return [segment for segment in segments if set(segment.text) & set(characters)]

    async with playing(Score(groove_and_fill())) as player:
        bars, edges = drawn(player, "▆"), [drawn(player, "┗┡┣└├┠")]
        for _ in range(20):
            await player.press("]")
            assert drawn(player, "▆") == bars
            edges.append(drawn(player, "┗┡┣└├┠"))
            assert edges[-1] != edges[-2]
        assert len(bars) == len(edges[0]) == 15
