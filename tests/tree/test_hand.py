import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.score import Score, score_bytes
from possibles.engine.tree import MAX_DEPTH, MAX_WEIGHT, ROOT, LimitError, Symbol, Tree
from possibles.engine.tree import tree as tree_module
from possibles.engine.tree.hand import Hand
from support.trees import COWBELL_FILL, GROOVE, groove_and_fill, tree_of, trees, weights, write


def hand_at(tree, motif):
    hand = Hand(tree)
    hand.point(write(tree, motif))
    return hand


def test_retyping_the_groove_leaves_the_saved_tree_identical():
    hand = Hand(groove_and_fill())
    before = score_bytes(Score(hand.tree), None)
    for symbol in GROOVE:
        hand.write(Symbol(symbol))
    assert score_bytes(Score(hand.tree), None) == before
    assert hand.history.undo() is None


def test_two_lighters_on_the_cowbell_cut_it_and_leave_12_motifs():
    hand = hand_at(groove_and_fill(), COWBELL_FILL[:6])
    assert hand.lighter_cuts == 0
    hand.lighter()
    assert (len(hand.tree), hand.lighter_cuts) == (15, 3)
    hand.lighter()
    assert len(hand.tree) == 12
    assert hand.tree.spell(hand.finger) == COWBELL_FILL[:5]


def test_incremental_parsing_counts_what_it_knows_and_plants_what_it_does_not():
    tree = Tree()
    stopped_at = tree.parse([0, 0, 1, 0, 1, 0, 1, 0])  # a | ab | aba | b | a...
    assert weights(tree) == {(0,): 4, (0, 1): 2, (0, 1, 0): 1, (1,): 1}
    assert (tree.events, tree.spell(stopped_at)) == (8, [0])


def test_stepping_back_takes_away_only_what_the_last_key_planted():
    hand = Hand(tree_of([0]))
    for symbol in (0, 1, 2):
        hand.write(Symbol(symbol))
    for _ in range(4):
        hand.step_back()
    assert weights(hand.tree) == {(0,): 1, (0, 1): 1}
    assert hand.finger == ROOT


def test_a_graft_adds_what_is_missing_and_leaves_the_weights_that_were_there():
    tree = tree_of([0, 1, 2], [0, 1, 3], [4, 1, 2])
    tree.weigh(write(tree, [0, 1]), 5)
    tree.weigh(write(tree, [0, 1, 3]), 7)
    before, hand = weights(tree), hand_at(tree, [4])
    assert hand.graft(tree.copy(write(tree, [0, 1]))) == 1
    assert weights(tree) == before | {(4, 1, 3): 7}


def test_forgetting_and_undoing_it_restores_the_count_of_learnt_events():
    hand = Hand(Tree())
    hand.tree.parse([0, 1, 0, 1])
    hand.forget()
    assert (len(hand.tree), hand.tree.events) == (0, 0)
    assert hand.history.undo().name == "forget"
    assert (len(hand.tree), hand.tree.events) == (3, 4)


def test_the_hand_meets_the_limits_of_the_file_and_loses_nothing(monkeypatch):
    hand = hand_at(Tree(), [0] * MAX_DEPTH)
    hand.tree.weigh(hand.finger, MAX_WEIGHT)
    before, twig = weights(hand.tree), tree_of([1, 2]).copy(ROOT)
    for act in (lambda: hand.write(Symbol.KICK), hand.heavier, lambda: hand.graft(twig)):
        with pytest.raises(LimitError):
            act()
    monkeypatch.setattr(tree_module, "MAX_MOTIFS", MAX_DEPTH + 1)
    hand.point(ROOT)
    with pytest.raises(LimitError, match="at most 501 motifs"):
        hand.graft(twig)
    assert weights(hand.tree) == before
    assert hand.history.undo() is None


ACTS = st.sampled_from([*Symbol, *Symbol, "heavier", "lighter", "up", "copy", "graft", "forget"])


def act_on_a_dict(counts, finger, clipboard, act):
    """The same acts on the plainest tree there could be. Returns all three anew."""
    counts, under = dict(counts), lambda m: m[: len(finger)] == finger
    if isinstance(act, Symbol):
        counts.setdefault(finger := (*finger, act), 1)
    elif act == "up":
        finger = finger[:-1]
    elif act == "copy":
        clipboard = {m[max(len(finger) - 1, 0) :]: k for m, k in counts.items() if under(m)}
    elif act == "graft":
        counts = {finger + m: k for m, k in clipboard.items()} | counts
    elif act == "forget":
        counts, finger = {}, ()
    elif finger:
        counts[finger] += 1 if act == "heavier" else -1
        if not counts[finger]:
            counts, finger = {m: k for m, k in counts.items() if not under(m)}, finger[:-1]
    return counts, finger, clipboard


@given(trees(), st.lists(ACTS, max_size=40))
def test_any_edits_match_a_plain_model_and_undo_and_redo_retrace_them(tree, acts):
    hand, copied = Hand(tree), Tree().copy(ROOT)
    model, edits = (weights(tree), (), {}), []
    for act in acts:
        before, model = model, act_on_a_dict(*model, act)
        if isinstance(act, Symbol):
            hand.write(act)
        elif act == "up":
            hand.point(tree.parent(hand.finger))
        elif act == "copy":
            copied = tree.copy(hand.finger)
        else:
            getattr(hand, act)(*[copied] * (act == "graft"))
        assert (weights(tree), tuple(tree.spell(hand.finger))) == model[:2]
        assert len(tree) == len(model[0])
        edits += [(before[:2], model[:2])] * (before[0] != model[0])
    assert weights(Tree(tree.motifs())) == model[0]
    for step, states in (
        (hand.history.undo, [b for b, _ in edits[::-1]]),
        (hand.history.redo, [a for _, a in edits]),
    ):
        for state in states:
            assert step()
            assert (weights(tree), tuple(tree.spell(hand.finger))) == state
            assert len(tree) == len(state[0])
        assert step() is None
