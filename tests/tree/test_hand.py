import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from possibles.engine.score import Score, score_bytes
from possibles.engine.tree import MAX_DEPTH, MAX_WEIGHT, ROOT, LimitError, Symbol, Tree
from possibles.engine.tree import tree as tree_module
from possibles.engine.tree.arena import PERIOD
from possibles.engine.tree.hand import EditError, Hand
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
    with pytest.raises(LimitError, match="at most 1,000,000 motifs"):
        hand.graft(twig)
    assert weights(hand.tree) == before
    assert hand.history.undo() is None


PLAIN = ["heavier", "lighter", "up", "copy", "graft", "forget", "delete", "delete"]
ACTS = st.one_of(
    st.tuples(
        st.sampled_from(["write", "write", "change", "vary", "insert"]), st.sampled_from(Symbol)
    ),
    st.tuples(st.sampled_from(PLAIN), st.none()),
    st.tuples(st.just("weigh_phrase"), st.sampled_from([1, -1])),
)


def act_on_a_dict(counts, finger, clipboard, act, value):
    """The same acts on the plainest tree there could be. Returns all three anew."""
    counts, depth, above = dict(counts), len(finger), finger[:-1]
    under = {m: k for m, k in counts.items() if m[:depth] == finger}
    others = {m: k for m, k in counts.items() if m not in under}

    def ways(motif):
        return sorted(m for m in counts if m[:-1] == motif and m)

    if act == "write":
        counts.setdefault(finger := (*finger, value), 1)
    elif act == "up":
        finger = above
    elif act == "copy":
        clipboard = {m[max(depth - 1, 0) :]: k for m, k in under.items()}
    elif act == "graft":
        counts = {finger + m: k for m, k in clipboard.items()} | counts
    elif act == "forget":
        counts, finger = {}, ()
    elif act == "insert":
        moved = {(*finger, value, *m[depth:]): k for m, k in under.items()}
        counts = others | {m: k for m, k in under.items() if m == finger} | moved
        counts[finger := (*finger, value)] = 1
    elif act == "weigh_phrase":
        leaf = finger
        while ways(leaf):
            leaf = max(ways(leaf), key=counts.get)
        for motif in (leaf[: n + 1] for n in range(len(leaf))):
            if rivals := set(ways(motif[:-1])) - {motif}:
                gains = {motif: value} if counts[motif] + value else dict.fromkeys(rivals, 1)
                counts |= {m: counts[m] + gain for m, gain in gains.items()}
    elif not finger:
        pass
    elif act in ("change", "vary"):
        twin = {(*above, value, *m[depth:]): k for m, k in under.items()}
        if act == "vary":
            counts, finger = twin | {(*above, value): 1} | counts, (*above, value)
        elif (*above, value) not in others:
            counts, finger = others | twin, (*above, value)
    elif act == "delete":
        branches, has_siblings = ways(finger), len(ways(above)) > 1
        moved = {above + m[depth:]: k for m, k in under.items() if m != finger}
        if not (has_siblings and (branches[1:] or moved.keys() & others.keys())):
            heir = (*above, branches[0][-1]) if len(branches) == 1 else None
            counts, finger = (
                others | moved | ({heir: counts[finger]} if heir else {}),
                heir or above,
            )
    else:
        counts[finger] += 1 if act == "heavier" else -1
        if not counts[finger]:
            counts, finger = others, above
    return counts, finger, clipboard


def is_sound(tree):
    """Whether all that a tree keeps for speed agrees with its motifs."""
    motifs = weights(tree)
    ends = [len(m) for m in motifs if not any((*m, s) in motifs for s in Symbol)]
    nodes = {m: write(tree, m) for m in motifs}
    sizes = {m: sum(other[: len(m)] == m for other in motifs) for m in motifs}
    return (len(tree), tree.handle[PERIOD]) == (len(motifs), math.gcd(*ends)) and all(
        (tree.depth(node), tree.size(node)) == (len(m), sizes[m]) for m, node in nodes.items()
    )


@settings(max_examples=200)
@given(trees(), st.lists(ACTS, min_size=10, max_size=40))
def test_any_edits_match_a_plain_model_and_undo_and_redo_retrace_them(tree, acts):
    hand, copied = Hand(tree), Tree().copy(ROOT)
    model, edits = (weights(tree), (), {}), []
    for act, value in acts:
        before, model = model, act_on_a_dict(*model, act, value)
        if act == "up":
            hand.point(tree.parent(hand.finger))
        elif act == "copy":
            copied = tree.copy(hand.finger)
        else:
            with suppress(EditError):
                getattr(hand, act)(*[copied] * (act == "graft"), *[value] * (value is not None))
        assert (weights(tree), tuple(tree.spell(hand.finger))) == model[:2]
        assert is_sound(tree)
        edits += [(before[:2], model[:2])] * (before[0] != model[0])
    assert weights(Tree(tree.motifs())) == model[0]
    for step, states in (
        (hand.history.undo, [b for b, _ in edits[::-1]]),
        (hand.history.redo, [a for _, a in edits]),
    ):
        for state in states:
            assert step()
            assert (weights(tree), tuple(tree.spell(hand.finger))) == state
            assert is_sound(tree)
        assert step() is None
