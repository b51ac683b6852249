"""The published figures of the browser instrument, whose walk this is."""

from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.score import default_score
from possibles.engine.tree import Symbol, Tree, walk
from possibles.engine.tree.odds import percent, statistics
from possibles.engine.tree.walk import draw
from support.machines import among_others, spoken
from support.trees import COWBELL_FILL, CRASH_FILL, GROOVE, groove_and_fill, tree_of, trees, weights

# By bias: the shares of the groove, the cowbell fill, the crash fill and of rests, with tolerances.
SHARES = {
    -1: [(0.8848, 0.03), (0.1106, 0.03), (0.0046, 0.008), (0.3606, 0.004)],
    0: [(0.5714, 0.055), (0.2857, 0.045), (0.1429, 0.03), (0.3214, 0.007)],
    0.5: [(0.25, 0.045), (0.25, 0.03), (0.5, 0.055), (0.2813, 0.006)],
    1: [(0.0476, 0.02), (0.0952, 0.03), (0.8571, 0.035), (0.2560, 0.003)],
}


def test_the_default_score_is_groove_and_fill():
    assert weights(default_score().tree) == weights(groove_and_fill())
    assert len(default_score().tree) == 15


def test_the_generator_is_mulberry32():
    state, draws = 7, []
    for _ in range(3):
        state, number = draw(state)
        draws.append(number)
    assert draws == [
        0.011704753153026104,
        0.06195825757458806,
        0.97690763277933,
    ]  # as JavaScript gives them


def test_seed_7_gives_the_published_cells():
    said = [symbol for symbol, _ in islice(walk(groove_and_fill(), 0, 7), 24)]
    assert said == GROOVE + GROOVE + COWBELL_FILL


@pytest.mark.parametrize("layer", range(4))
def test_each_layer_gives_them_where_the_seed_and_its_place_add_up_to_7(layer):
    cells = among_others(groove_and_fill(), layer, seed=7 - layer).cells(24)
    assert spoken(cells, layer) == GROOVE + GROOVE + COWBELL_FILL


@pytest.mark.parametrize("seed", [0, 11, 2**32 - 1])
@pytest.mark.parametrize("bias", SHARES)
def test_the_phrases_come_in_their_published_shares(bias, seed):
    said, seams = zip(*islice(walk(groove_and_fill(), bias, seed), 20_000), strict=True)
    bars = Counter(said[cell : cell + 8] for cell in range(0, 20_000, 8))
    shares = [bars[tuple(phrase)] / 2500 for phrase in (GROOVE, COWBELL_FILL, CRASH_FILL)]
    shares.append(said.count(Symbol.REST) / 20_000)
    assert shares == [pytest.approx(share, abs=within) for share, within in SHARES[bias]]
    assert seams == (True, *[False] * 7) * 2500


@pytest.mark.parametrize("bias", SHARES)
def test_the_exact_share_of_rests_is_the_published_one(bias):
    figures = statistics(groove_and_fill(), bias, 8)
    assert figures.shares[Symbol.REST] == pytest.approx(SHARES[bias][-1][0], abs=6e-5)
    assert (figures.phrase_cells, figures.on_bar) == pytest.approx((8, 1))


@pytest.mark.parametrize(
    ("lengths", "on_bar"),
    [((4,), 1), ((4, 4), 1), ((3,), 0), ((4, 3), 0.5), ((16, 8), 0.5), ((16, 32), 1), ((24,), 0)],
)
def test_a_loop_that_divides_the_bar_keeps_to_it_but_half_a_bar_among_bars_does_not(
    lengths, on_bar
):
    tree = tree_of(*([symbol] * cells for symbol, cells in enumerate(lengths)))
    assert statistics(tree, 0, 16).on_bar == on_bar


@given(trees(), st.floats(-1, 1), st.integers(1, 4))
def test_statistics_agree_with_a_sum_over_every_phrase(tree, bias, cells_per_bar):
    counts, figures = weights(tree), statistics(tree, bias, cells_per_bar)
    if not counts:
        assert figures is None
        return

    def odds(motif):
        menu = [k ** (1 - 2 * bias) for m, k in counts.items() if m[:-1] == motif[:-1]]
        return counts[motif] ** (1 - 2 * bias) / sum(menu) * odds(motif[:-1]) if motif else 1

    phrases = {m: odds(m) for m in counts if not any(other[:-1] == m for other in counts)}
    length = sum(len(phrase) * p for phrase, p in phrases.items())
    shares = [sum(m.count(s) * p for m, p in phrases.items()) / length for s in Symbol]
    unit = cells_per_bar if cells_per_bar % (longest := max(map(len, phrases))) else longest
    on_bar = sum(p for phrase, p in phrases.items() if len(phrase) % unit == 0)
    assert (figures.phrase_cells, figures.on_bar) == pytest.approx((length, on_bar))
    assert figures.shares == pytest.approx(shares)


def test_an_empty_tree_has_no_walk():
    assert list(walk(Tree())) == []


@pytest.mark.parametrize("end", [-1, 1])
def test_bias_past_its_ends_is_held_there(end):
    inside, at, past = (
        list(islice(walk(groove_and_fill(), end * b, 5), 2000)) for b in (0.8, 1, 9)
    )
    assert inside != at == past


def test_only_certainty_reads_100_percent_and_only_never_reads_0():
    odds = (0, 1e-9, 0.004, 0.5714, 0.996, 1)
    assert list(map(percent, odds)) == ["0%", "<1%", "<1%", "57%", ">99%", "100%"]
