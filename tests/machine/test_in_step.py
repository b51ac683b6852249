"""The reader keeps its place through edits, and phrases keep to the bar."""

import random
from contextlib import suppress

import pytest

from possibles.engine.tree import Symbol
from possibles.engine.tree.hand import EditError, Hand
from support.machines import among_others, spoken
from support.trees import tree_of, write

BAR = [0, 1, 2, 3] * 4
PHRASE = [0, 1, 2, 3, 4, 0, 1]
each_layer = pytest.mark.parametrize("layer", range(4))


def hand_at(tree, motif):
    hand = Hand(tree)
    hand.point(write(tree, motif))
    return hand


def seams(cells, layer):
    return [cell.number - 1 for cell in cells if cell.layers[layer].seam]


@each_layer
@pytest.mark.parametrize("cells_before_undo", [3, 14, 25, 60])
def test_a_17th_cell_that_is_undone_leaves_every_phrase_on_the_bar(layer, cells_before_undo):
    machine = among_others(tree := tree_of(BAR), layer, cells_per_bar=16)
    machine.cells(5)
    (hand := hand_at(tree, BAR)).write(Symbol.KICK)
    machine.cells(cells_before_undo)
    hand.history.undo()
    cells = machine.cells(80)
    cells = cells[[cell.slot for cell in cells].index(0) :]
    assert spoken(cells, layer) == [BAR[cell.slot] for cell in cells]


@each_layer
def test_a_two_bar_phrase_gets_its_side_back(layer):
    machine = among_others(tree := tree_of(BAR), layer, cells_per_bar=8)
    machine.cells(3)
    (hand := hand_at(tree, BAR[:9])).lighter()
    machine.cells(8)
    hand.history.undo()
    assert seams(machine.cells(40), layer) == [16, 32, 48]


@each_layer
def test_z_starts_the_count_again(layer):
    machine = among_others(tree_of([0, 1, 2, 3, 4, 4]), layer, cells_per_bar=4)
    machine.cells(7)
    machine.machine.go_home()
    assert seams(machine.cells(20), layer) == [8, 14, 20, 26]


@each_layer
def test_a_new_grid_counts_from_the_line_of_the_bar_in_which_it_came(layer):
    machine = among_others(tree_of([0, 1, 2, 3, 4, 4]), layer, cells_per_bar=8)
    machine.cells(10)
    machine.set("cells_per_bar", 6)
    cells = machine.cells(30)[4:]
    assert [cell.layers[layer].seam for cell in cells] == [cell.slot == 0 for cell in cells]


# With the reader on the third cell: the finger's cell, the edit, and the next three cells.
EDITS = [
    (2, lambda hand: hand.change(Symbol.REST), [3, 4, 0]),
    (3, lambda hand: hand.change(Symbol.REST), [3, 4, 0]),
    (4, lambda hand: hand.change(Symbol.KICK), [0, 4, 0]),
    (1, lambda hand: hand.insert(Symbol.REST), [3, 4, 0]),
    (3, lambda hand: hand.insert(Symbol.SNARE), [1, 3, 4]),
    (1, lambda hand: hand.delete(), [3, 4, 0]),
    (3, lambda hand: hand.delete(), [3, 4, 0]),
    (4, lambda hand: hand.delete(), [4, 0, 1]),
    (2, lambda hand: hand.vary(Symbol.REST), [3, 4, 0]),
]


@pytest.mark.parametrize("is_undone", [False, True])
@pytest.mark.parametrize(("depth", "edit", "expected"), EDITS)
def test_the_reader_keeps_its_place_through_an_edit_and_its_undo(depth, edit, expected, is_undone):
    machine = among_others(tree := tree_of(PHRASE), 2)
    machine.cells(3)
    edit(hand := hand_at(tree, PHRASE[:depth]))
    if is_undone:
        hand.history.undo()
    cells = machine.cells(3)
    assert spoken(cells, 2) == (PHRASE[3:6] if is_undone else expected)
    assert not seams(cells, 2)


def test_a_reader_whose_cell_goes_and_then_the_one_above_goes_on_from_what_is_left():
    machine = among_others(tree := tree_of(PHRASE), 1)
    machine.cells(3)
    for depth in (3, 2):
        hand_at(tree, PHRASE[:depth]).delete()
    assert spoken(machine.cells(2), 1) == [3, 4]


def test_a_reader_on_an_inserted_cell_goes_on_when_that_is_undone():
    machine = among_others(tree := tree_of(PHRASE), 3)
    (hand := hand_at(tree, PHRASE[:2])).insert(Symbol.REST)
    assert spoken(machine.cells(3), 3) == [0, 1, 4]
    hand.history.undo()
    assert spoken(machine.cells(3), 3) == [2, 3, 4]


@pytest.mark.parametrize("seed", range(8))
def test_after_any_edits_and_as_many_undos_phrases_are_on_the_bar(seed):
    chance, layer = random.Random(seed), seed % 4
    machine = among_others(tree := tree_of(BAR[:8]), layer, cells_per_bar=8)
    hand = Hand(tree)
    for _ in range(12):
        hand.point(chance.choice([hand.finger, *hand.phrase]))
        edit = chance.choice([hand.write, hand.insert, hand.vary, lambda _: hand.delete()])
        with suppress(EditError):
            edit(Symbol(chance.randrange(5)))
        machine.cells(chance.randrange(4))
    while hand.history.undo():
        machine.cells(chance.randrange(4))
    cells = machine.cells(24)[7:]
    assert spoken(cells, layer) == [BAR[cell.slot] for cell in cells]
