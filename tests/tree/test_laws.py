"""The ten laws that make it this instrument and not another."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest

from possibles.engine.score import Layer, Score, Settings, read_score, write_score
from possibles.engine.tree import ROOT, Symbol, Tree, walk
from possibles.engine.tree.hand import Hand
from support.machines import among_others, spoken
from support.screens import playing
from support.trees import GROOVE, groove_and_fill, tree_of, weights, write

each_layer = pytest.mark.parametrize("layer", range(4))


def odds_heard(tree, layer, **settings):
    """The share of each symbol among 4,000 cells."""
    machine = among_others(tree, layer, bpm=240, cells_per_beat=4, dry=True, solo="rim", **settings)
    said = spoken(machine.cells(4000, 50), layer)
    return [said.count(symbol) / len(said) for symbol in Symbol]


@each_layer
def test_1_planting_a_branch_that_exists_moves_no_weight(layer):
    tree = groove_and_fill()
    before, machine = weights(tree), among_others(tree, layer)
    assert tree.spell(write(tree, GROOVE)) == GROOVE
    assert weights(tree) == before
    untouched = among_others(groove_and_fill(), layer)
    assert spoken(machine.cells(400, 20), layer) == spoken(untouched.cells(400, 20), layer)


@each_layer
def test_2_weight_lives_on_the_child_and_the_root_has_none(layer):
    tree = tree_of([0, 1], [0, 2])
    tree.bump(ROOT)
    assert tree.drop(ROOT) == ROOT
    tree.bump(write(tree, [0, 1]))
    assert tree.count(ROOT) == 0
    assert weights(tree) == {(0,): 1, (0, 1): 2, (0, 2): 1}
    assert odds_heard(tree, layer) == pytest.approx([1 / 2, 1 / 3, 1 / 6, 0, 0], abs=0.02)


@each_layer
def test_3_a_branch_at_zero_is_cut_with_everything_under_it(layer):
    tree = tree_of([0, 1, 2, 3], [0, 4])
    leaf, machine = write(tree, [0, 1, 2, 3]), among_others(tree, layer)
    while machine.cells(1)[-1].layers[layer].symbol != 2:
        pass
    assert tree.spell(tree.drop(write(tree, [0, 1]))) == [0]
    assert weights(tree) == {(0,): 1, (0, 4): 1}
    assert not tree.holds(leaf)
    assert set(spoken(machine.cells(40), layer)) == {0, 4}


@each_layer
def test_4_nothing_that_the_hand_does_makes_a_sound(layer):
    machine = among_others(tree := groove_and_fill(), layer, playing=False)
    hand = Hand(tree)
    writes = [lambda symbol=symbol: hand.write(symbol) for symbol in Symbol]
    for act in (*writes, hand.heavier, hand.lighter, hand.lighter, hand.history.undo, hand.forget):
        act()
        assert not machine.seconds(0.1).any()
    assert machine.cells() == []


@each_layer
def test_5_a_leaf_costs_no_time(layer):
    cells = among_others(tree_of([0, 1, 2]), layer).cells(7)
    assert spoken(cells, layer) == [0, 1, 2, 0, 1, 2, 0]
    assert [cell.layers[layer].seam for cell in cells] == [True, False, False] * 2 + [True]
    assert set(np.diff([cell.frame for cell in cells])) == {2000}


@each_layer
def test_6_a_branch_written_between_two_cells_is_in_the_next_menu(layer):
    machine = among_others(tree := groove_and_fill(), layer)
    tree.plant(machine.cells(8)[-1].layers[layer].node, Symbol.COWBELL)
    ninth = machine.cells(1)[0].layers[layer]
    assert (ninth.symbol, ninth.seam) == (Symbol.COWBELL, False)


@each_layer
def test_7_a_rest_is_drawn_like_a_sound_and_plays_nothing(layer):
    assert odds_heard(tree_of([0], [4]), layer)[Symbol.REST] == pytest.approx(0.5, abs=0.025)
    machine = among_others(tree_of([4]), layer)
    assert not machine.seconds(1).any()
    assert spoken(machine.cells(), layer) == [Symbol.REST] * 4


@pytest.mark.parametrize(("bias", "gamma"), [(-1, 3), (-0.5, 2), (0, 1), (0.5, 0), (1, -1)])
def test_8_a_branch_is_drawn_in_proportion_to_its_count_to_the_gamma(bias, gamma):
    tree = Tree()
    for symbol in range(4):
        tree.weigh(tree.plant(ROOT, symbol), symbol + 1)
    said = Counter(symbol for symbol, _ in islice(walk(tree, bias, seed=3), 100_000))
    law = np.arange(1.0, 5) ** gamma
    assert [said[s] / 100_000 for s in range(4)] == pytest.approx(law / law.sum(), abs=0.007)
    for layer in range(4):
        assert odds_heard(tree, layer, bias=bias)[:4] == pytest.approx(law / law.sum(), abs=0.03)


@each_layer
def test_9_the_tree_persists_and_the_walk_does_not(tmp_path, layer):
    score = Score([groove_and_fill() for _ in range(4)], Settings(layers=(Layer(),) * 4))
    write_score(score, path := tmp_path / "score.json")
    before = path.read_bytes()
    among_others(score.trees[layer], layer).cells(13)
    write_score(score, path)
    assert path.read_bytes() == before
    machines = [among_others(read_score(path).trees[layer], layer, seed=None) for _ in range(2)]
    walks = [machine.cells(800, 50) for machine in machines]
    assert [cells[0].layers[layer].seam for cells in walks] == [True, True]
    assert spoken(walks[0], layer) != spoken(walks[1], layer)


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
