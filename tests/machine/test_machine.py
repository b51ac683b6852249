import gc
import weakref
from itertools import islice

import numpy as np
import pyloudnorm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from possibles.dsp.layout import DELAY_FRAMES
from possibles.engine.machine import Deck, Ticket
from possibles.engine.score import Score, Settings
from possibles.engine.tree import ROOT, Symbol, Tree, walk
from support.machines import Offline
from support.trees import GROOVE, groove_and_fill, random_tree, tree_of, write


def symbols(cells):
    return [cell.layers[0].symbol for cell in cells]


@pytest.mark.parametrize("bias", [-1, 0, 0.37])
def test_the_callback_walks_exactly_as_python_does(bias):
    tree = random_tree(300)
    cells = Offline(tree, rate=8000, seed=99, bias=bias, bpm=240, cells_per_beat=4).cells(5000)
    assert [(c.layers[0].symbol, c.layers[0].seam) for c in cells] == list(
        islice(walk(tree, bias, 99), 5000)
    )


@settings(max_examples=10)
@given(st.lists(st.integers(1, 5000), min_size=1, max_size=8))
def test_the_sound_is_the_same_at_any_block_size(sizes):
    whole, pieces = (Offline(groove_and_fill(), bpm=233, drive=0.3) for _ in range(2))
    blocks = [pieces.ticket.pull(size) for size in sizes * (20_000 // sum(sizes) + 1)]
    assert np.array_equal(np.concatenate(blocks), whole.ticket.pull(sum(map(len, blocks))))


@pytest.mark.parametrize("rate", [44_100, 48_000, 96_000])
def test_the_default_score_is_comfortably_loud_and_under_the_ceiling(rate):
    sound = Offline(groove_and_fill(), rate=rate).seconds(32)
    meter = pyloudnorm.Meter(rate, filter_class="DeMan")
    assert meter.integrated_loudness(sound) == pytest.approx(-19, abs=1.5)
    assert np.abs(sound).max() <= 0.98


def test_a_mono_device_gets_the_mean_of_the_channels():
    stereo, mono = (Offline(groove_and_fill(), channels=n).seconds(1) for n in (2, 1))
    assert mono[:, 0] == pytest.approx(stereo.mean(axis=1), abs=1e-6)


def test_a_hit_begins_on_the_frame_that_is_reported():
    machine = Offline(tree_of([4, 1]), bpm=97, reverb=0)
    sound = machine.seconds(0.5)
    assert np.flatnonzero(np.abs(sound[:, 0]) > 1e-6)[0] - machine.cells()[1].frame in (0, 1)


def test_an_awkward_tempo_never_drifts():
    frames = [cell.frame for cell in Offline(tree_of([4]), rate=8000, bpm=137.3).cells(4000)]
    ideal = DELAY_FRAMES + np.arange(4000) * 8000 * 30 / 137.3
    assert np.abs(frames - ideal).max() <= 0.5


def test_a_tempo_change_moves_only_later_cells():
    machine = Offline(tree_of([0]))
    cells = machine.cells(2)
    machine.machine.bpm = 60
    assert list(np.diff([cell.frame for cell in cells + machine.cells(2)])) == [12_000] * 2 + [
        24_000
    ]


@pytest.mark.parametrize(("per_beat", "per_bar", "frames"), [(3, 12, 8000), (4, 7, 6000)])
def test_timing_and_bars_follow_the_grid(per_beat, per_bar, frames):
    cells = Offline(tree_of([0]), cells_per_beat=per_beat, cells_per_bar=per_bar).cells(30)
    assert set(np.diff([cell.frame for cell in cells])) == {frames}
    assert [(cell.bar, cell.slot) for cell in cells] == [divmod(n, per_bar) for n in range(30)]


def test_stop_is_a_fade_after_which_no_cell_is_spoken():
    machine, twin = Offline(tree_of([0])), Offline(tree_of([0]))
    for each in (machine, twin):
        each.ticket.pull(64 * 10)
    machine.machine.playing = False
    faded, unfaded = machine.seconds(1), twin.seconds(0.05)
    assert faded[:2400] == pytest.approx(unfaded * np.linspace(1, 0, 2401)[:-1, None], abs=1e-5)
    assert not faded[2400:].any()
    assert len(machine.cells()) == 1


def test_the_reader_and_the_bar_count_keep_their_places_across_a_stop():
    machine = Offline(groove_and_fill())
    cells = machine.cells(3)
    machine.machine.playing = False
    machine.seconds(0.01)
    machine.machine.playing = True  # during the fade
    cells += machine.cells(6)
    assert symbols(cells) == [*GROOVE, 0]
    assert [cell.slot for cell in cells] == [*range(8), 0]


def test_a_reader_inside_a_cut_goes_to_the_root():
    machine = Offline(tree_of([0, 1, 2, 3]))
    machine.cells(3)
    machine.tree.unlink(write(machine.tree, [0, 1]))
    assert [(cell.layers[0].symbol, cell.layers[0].seam) for cell in machine.cells(1)] == [
        (Symbol.KICK, True)
    ]


def test_an_empty_tree_runs_the_grid_in_silence_until_something_is_written():
    machine = Offline(Tree())
    assert not machine.seconds(0.6).any()
    machine.tree.plant(ROOT, Symbol.SNARE)
    assert symbols(machine.cells(4)) == [None, None, None, Symbol.SNARE]


def test_the_walk_follows_the_tree_into_a_larger_arena():
    machine = Offline(tree_of([0, 1]))
    machine.cells(2)
    machine.tree.merge(write(machine.tree, [0, 1, 3]), random_tree(5000).motifs())
    assert [(cell.layers[0].symbol, cell.layers[0].seam) for cell in machine.cells(1)] == [
        (Symbol.CRASH, False)
    ]


def test_going_home_waits_for_the_bar_line_unless_stopped():
    machine = Offline(tree_of([0, 1, 2]), cells_per_bar=4)
    cells = machine.cells(2)
    machine.machine.go_home()
    assert symbols(cells + machine.cells(4)) == [0, 1, 2, 0, 0, 1]
    machine.machine.playing = False
    machine.machine.go_home()
    machine.machine.playing = True
    assert [(cell.layers[0].symbol, cell.bar, cell.slot) for cell in machine.cells(1)] == [
        (0, 0, 0)
    ]


def test_a_cued_deck_starts_at_the_bar_line_at_the_running_tempo_and_the_old_is_freed():
    machine = Offline(tree_of([0]), cells_per_bar=4)
    cells, old = machine.cells(2), weakref.ref(machine.tree)
    deck = Deck(Score(tree_of([1, 2]), Settings(bpm=60)))
    machine.machine.load(deck)
    machine.machine.cue(deck)
    machine.tree = machine.deck = None
    machine.machine.tidy()
    gc.collect()
    assert old()
    cells += machine.cells(4)
    assert symbols(cells) == [0, 0, 0, 0, 1, 2]
    assert set(np.diff([cell.frame for cell in cells])) == {12_000}
    for _ in range(2):
        machine.machine.tidy()
        machine.seconds(12)
    gc.collect()
    assert not old()


def test_a_new_rate_keeps_the_walk_and_the_tempo():
    machine = Offline(groove_and_fill())
    cells = machine.cells(3)
    machine.machine.tune(96_000)
    cells += machine.cells(5)
    assert symbols(cells) == GROOVE
    assert cells[-1].frame - cells[-2].frame == 24_000


def test_a_caller_without_the_ticket_gets_silence_and_moves_nothing():
    machine, stranger = Offline(groove_and_fill()), Ticket()
    stranger.grant(machine.machine)
    stranger.revoke()
    assert not stranger.pull(48_000).any()
    assert machine.cells() == []


def test_a_follower_that_fell_behind_gets_the_newest_cells():
    machine = Offline(tree_of([4]), rate=8000, bpm=240, cells_per_beat=4)
    machine.seconds(600)
    numbers = [cell.number for cell in machine.machine.rings.cells_after(0)]
    assert numbers == list(range(9600 - len(numbers) + 1, 9601))
    assert 4000 < len(numbers) <= 4096
