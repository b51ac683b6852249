"""Nodes that no step can bring back are used again, and nobody can tell."""

import random
from contextlib import suppress

import pytest

from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.score import Score
from possibles.engine.tree import ROOT, Symbol, Tree, history
from possibles.engine.tree.hand import EditError, Hand
from possibles.engine.tree.odds import statistics
from support.trees import random_tree, tree_of, weights


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(Tree, "needs_sweep", True)


def test_rounds_of_graft_and_undo_take_no_more_room():
    hand, copied = Hand(Tree()), random_tree(5000).copy(ROOT)
    for _ in range(60):
        hand.graft(copied)
        hand.history.undo()
    assert hand.tree.arena_nodes < 5 * 5000


def test_undo_keeps_a_bounded_number_of_cut_motifs(monkeypatch):
    monkeypatch.setattr(history, "UNDO_MOTIFS", 10_000)
    hand, copied = Hand(Tree()), random_tree(5000).copy(ROOT)
    for _ in range(60):
        hand.graft(copied)
        hand.forget()
    assert hand.tree.arena_nodes < 10 * 5000
    assert hand.history.undo().name == "forget" and hand.tree.copy(ROOT) == copied


@pytest.mark.parametrize("seed", range(5))
def test_undo_and_redo_retrace_any_edits_through_sweeps(eager, seed):
    chance, hand = random.Random(seed), Hand(Tree())
    tree, states, at = hand.tree, [{}], 0
    for _ in range(300):
        act = chance.choice(
            ["write", "graft", "lighter", "undo", "undo", "redo", "home", "insert", "delete"]
        )
        if act in ("undo", "redo"):
            at += bool(getattr(hand.history, act)()) * (1 if act == "redo" else -1)
        elif act == "home":
            hand.point(chance.choice([ROOT, *tree.path(hand.finger)]))
        else:
            twig = tree_of(*([chance.randrange(5) for _ in range(3)] for _ in range(2))).copy(ROOT)
            symbol = [Symbol(chance.randrange(5))]
            with suppress(EditError):
                getattr(hand, act)(
                    *{"write": symbol, "insert": symbol, "graft": [twig]}.get(act, [])
                )
            if weights(tree) != states[at]:
                states[(at := at + 1) :] = [weights(tree)]
        packed = Tree(tree.motifs())
        assert weights(tree) == weights(packed) == states[at]
        if len(tree):
            assert statistics(tree, 0, 8).shares == pytest.approx(statistics(packed, 0, 8).shares)


def test_the_node_where_the_reader_stands_is_not_used_again(eager):
    hand = Hand(Tree())
    hand.graft(tree_of([0] * 20).copy(ROOT))
    machine, ticket = Machine(Deck(Score(hand.tree)), seed=1), Ticket()
    machine.tune(8000)
    ticket.grant(machine)
    machine.playing = True
    ticket.pull(5000)  # into the third cell
    hand.history.undo()
    hand.write(Symbol.SNARE)
    hand.graft(tree_of([1] * 30).copy(ROOT))
    assert [node for node in range(1, 21) if not hand.tree.holds(node)] == [3]
