import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.midi import growing
from possibles.engine.midi.learning import MidiError, learn
from possibles.engine.tree import ROOT, LimitError
from support.drumming import LETTERS, humanised, phrases, played, raw, saved, track
from support.trees import weights

ROCK = "K.S.KKS."
FUNK = "K..KS..K..K.S..S"
SWING = "c..c.cc..c.S"


def chance(tree, bar):
    node, odds = ROOT, Fraction(1)
    for letter in bar:
        menu = sum(map(tree.count, tree.children(node)))
        node = tree.child(node, LETTERS.index(letter))
        odds *= Fraction(tree.count(node), menu)
    assert not tree.children(node)
    return odds


@given(st.lists(st.text("KS.", min_size=4, max_size=4), min_size=1, max_size=30))
def test_the_machine_plays_each_bar_exactly_as_often_as_the_drummer(tmp_path_factory, endings):
    bars = ["K.S." + ending for ending in endings]
    path = saved(tmp_path_factory.mktemp("bars") / "a.mid", track(played("".join(bars))))
    score = learn([path]).score
    assert (score.settings.bias, score.tree.events) == (0, 8 * len(bars))
    for bar, times in Counter(bars).items():
        assert chance(score.tree, bar) == Fraction(times, len(bars))


def test_the_incremental_parse_plants_one_leaf_and_goes_home(hear):
    tree = hear(played("KKSKKSS."), parse="incremental").score.tree  # K, KS, KK, S, S.
    assert weights(tree) == {(0,): 3, (0, 1): 1, (0, 0): 1, (1,): 2, (1, 4): 1}
    assert tree.events == 8


@pytest.mark.parametrize("lag", [-0.11, -0.04, 0, 0.04, 0.11])
@pytest.mark.parametrize(("bar", "cells_per_beat"), [(ROCK, 2), (SWING, 3), (FUNK, 4)])
def test_a_player_ahead_of_or_behind_the_click_gives_the_same_bars(hear, bar, cells_per_beat, lag):
    score = hear(humanised(played(bar * 32, cells_per_beat, start=4), lag)).score
    assert score.settings.cells_per_beat == cells_per_beat
    assert phrases(score.tree) == {bar: 32}


def test_an_early_downbeat_belongs_to_the_next_bar(hear):
    hits = [*played(ROCK), (3.9, 49, 100), *played(".S.KKS.", start=4.5)]
    assert phrases(hear(hits).score.tree) == {ROCK: 1, "*.S.KKS.": 1}


def test_a_players_one_stray_leaves_the_grid_but_a_sequenced_fill_does_not(hear):
    hits = [*played(ROCK * 16), (63.25, 38, 100)]
    assert hear(humanised(hits)).report.grid == (2, 8)
    assert hear(hits).report.grid == (4, 16)


def test_a_chosen_grid_is_obeyed(hear):
    assert phrases(hear(played(ROCK), grid=16).score.tree) == {"K...S...K.K.S...": 1}
    assert phrases(hear(played(ROCK), grid=12).score.tree) == {"K..S..K.KS..": 1}


def test_empty_bars_are_skipped_and_counted(hear):
    learnt = hear(played(ROCK, start=8) + played(ROCK, start=400_000))
    assert phrases(learnt.score.tree) == {ROCK: 2}
    assert learnt.report.empty_bars == 99_997


@pytest.mark.parametrize(
    ("metre", "bar", "cells_per_beat"),
    [
        ((3, 4), "K.S.SK", 2),
        ((3, 4), "K..c.Sc..", 3),
        ((5, 8), "K.SKS", 2),
        ((6, 8), "K.KS.c", 2),
        ((7, 16), "K.S.K.S", 4),
        ((2, 2), ROCK, 2),
    ],
)
def test_the_score_follows_the_metre_and_the_tempo(hear, metre, bar, cells_per_beat):
    learnt = hear(played(bar * 5, cells_per_beat), [(0, *metre)], [(0, 93.5)])
    settings = learnt.score.settings
    assert (settings.cells_per_beat, settings.cells_per_bar) == (cells_per_beat, len(bar))
    assert (settings.bpm, learnt.report.metre, learnt.report.notices) == (93.5, metre, ())
    assert phrases(learnt.score.tree) == {bar: 5}


@pytest.mark.parametrize(
    ("metre", "grid", "words"),
    [((5, 8), 12, "use --grid 8 or 16"), ((3, 32), None, "3/32"), ((17, 4), 16, "--grid 8 or 12")],
)
def test_a_metre_that_the_grid_cannot_divide_is_refused(hear, metre, grid, words):
    with pytest.raises(MidiError, match=words):
        hear(played(ROCK), [(0, *metre)], grid=grid)


def test_bars_in_another_metre_are_left_out_and_later_bar_lines_stay_true(hear):
    hits = humanised(played(ROCK * 2 + "K.SSS" + ROCK * 3), lag=-0.05)
    learnt = hear(hits, [(0, 4, 4), (8, 5, 8), (10.5, 4, 4)])
    assert phrases(learnt.score.tree) == {ROCK: 5}
    assert learnt.report.left_out == {"in another metre": 4}
    assert "5/8" in learnt.report.notices[0]


def test_a_pickup_into_another_metre_makes_no_bar_of_its_own(hear):
    hits = [*played(ROCK * 2), (7.8, 38, 100), *played("K.S.S.", start=8)]
    learnt = hear(hits, [(0, 4, 4), (8, 3, 4)], grid=8)
    assert phrases(learnt.score.tree) == {ROCK: 1, "K.S.KKSS": 1}


def test_of_several_tempos_the_median_is_kept_and_the_rest_reported(hear):
    learnt = hear(played(ROCK * 6), tempos=[(0, 60), (4, 100), (20, 140)])
    assert learnt.score.settings.bpm == 100
    assert "60 to 140" in learnt.report.notices[0]


@pytest.mark.parametrize(("bpm", "kept"), [(20, 40), (300, 240)])
def test_a_tempo_beyond_the_machine_is_held_and_reported(hear, bpm, kept):
    learnt = hear(played(ROCK), tempos=[(0, bpm)])
    assert learnt.score.settings.bpm == kept
    assert f"{bpm} bpm" in learnt.score.notices[0]


def test_files_that_disagree_follow_the_majority_and_the_others_are_named(tmp_path):
    learnt = learn(
        one_layer=True,
        paths=[
            saved(tmp_path / "waltz.mid", track(played("K.S.S."), [(0, 3, 4)])),
            saved(tmp_path / "swing.mid", track(played(SWING, 3))),
            saved(tmp_path / "rock.mid", track(played(ROCK * 3))),
            saved(tmp_path / "funk.mid", track(played(FUNK, 4))),
        ],
    )
    assert phrases(learnt.score.tree) == {"K...S...K.K.S...": 3, FUNK: 1, "c...c..cc...c..S": 1}
    assert [notice[:9] for notice in learnt.report.notices] == ["waltz.mid", "swing.mid"]


def test_a_tree_past_a_limit_is_refused_in_words():
    with pytest.raises(LimitError, match="weight"):
        growing.by_bars([np.zeros((1_000_001, 1), np.uint8)])
    with pytest.raises(LimitError, match="motifs"):
        growing.by_bars([np.random.default_rng(0).integers(0, 5, (20_000, 64), np.uint8)])


def test_a_parse_too_deep_is_refused_in_words(tmp_path):
    path = tmp_path / "a.mid"
    path.write_bytes(raw("00 99 24 64" + "30 24 64" * math.comb(503, 2)))
    with pytest.raises(LimitError, match="500 cells; use fewer or shorter"):
        learn([path], parse="incremental")
