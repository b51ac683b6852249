from itertools import islice

import numpy as np
import pyloudnorm
import pytest

from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.score import read_score
from possibles.engine.score.gallery import EXAMPLES
from possibles.engine.tree import walk
from support.drumming import phrases, spelt

PATHS = {example.name: example.path for example in EXAMPLES}
LAYERED = list(PATHS)[:6]


def test_every_example_is_listed_and_opens_without_a_notice():
    assert set(EXAMPLES[0].path.parent.iterdir()) == set(PATHS.values())
    assert [read_score(path).notices for path in PATHS.values()] == [[]] * 11


def test_only_drift_and_the_polymeter_leave_the_bar_line():
    for name, path in PATHS.items():
        score = read_score(path)
        bar = score.settings.cells_per_bar
        over = [{len(phrase) % bar for phrase in phrases(tree)} for tree in score.trees]
        odd = {"drift": [{3, 5, 7}], "polymeter": [{4}, {3}, {5}, {7}]}
        assert over == odd.get(name, [{0}] * len(score.trees))


@pytest.mark.parametrize("name", LAYERED)
def test_a_layered_example_has_few_runs_and_gets_busier_with_the_bias(name):
    score, hits = read_score(PATHS[name]), []
    ways = [np.bincount(tree.motifs().parent[1:]) for tree in score.trees]
    assert 12 <= sum(each[0] + each[1:][each[1:] > 1].sum() for each in ways) <= 16
    for bias in -1, 0, 1:
        score.settings = score.settings.set("bias", bias)
        hits.append(sum(s < 4 for spoken in score.walks(1) for s, _ in islice(spoken, 3000)))
    assert hits[0] < hits[1] < hits[2]


@pytest.mark.parametrize("bias", [-1, 0, 1])
@pytest.mark.parametrize("name", LAYERED)
def test_a_layered_example_is_as_loud_as_the_default_with_little_limiting(name, bias):
    score, rate, blocks, cuts = read_score(PATHS[name]), 44_100, [], []
    score.settings = score.settings.set("bias", bias)
    machine, ticket = Machine(Deck(score), seed=7), Ticket()
    machine.tune(rate)
    ticket.grant(machine)
    machine.playing = True
    for _ in range(2000):  # 20 s, in blocks shorter than the limiter's hold
        blocks.append(ticket.pull(rate // 100))
        cuts.append(machine._rack["state"]["limiter"]["cut"].max())
    assert -21 <= pyloudnorm.Meter(rate).integrated_loudness(np.concatenate(blocks)) <= -17
    assert -20 * np.log10(1 - max(cuts)) < 4


def test_bias_turns_the_floor_into_a_break():
    tree = read_score(PATHS["floor-to-break"]).tree

    def on_the_floor(bias):
        cells = spelt(symbol for symbol, _ in islice(walk(tree, bias, seed=1), 16 * 500))
        return sum(cells[at : at + 16 : 4] == "KKKK" for at in range(0, len(cells), 16)) / 500

    assert on_the_floor(-1) > 0.9 > 0.1 > on_the_floor(1)


def test_every_fill_in_long_fuse_lands_on_a_crash():
    found = phrases(read_score(PATHS["long-fuse"]).tree)
    assert sorted(phrase[32:33] for phrase in found) == ["", "", "*", "*", "*"]
