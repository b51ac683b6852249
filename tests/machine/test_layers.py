"""Several layers in one machine, and every change that can be made to them while it plays."""

import gc
import threading
import weakref
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from possibles.engine.kit import LoadedVoice, load_voice
from possibles.engine.machine import Deck
from possibles.engine.machine import deck as decks
from possibles.engine.score import Layer, Score, Settings, Strip
from possibles.engine.tree import Symbol, walk
from support.machines import Offline, layer_of, spoken
from support.signals import RATE
from support.trees import groove_and_fill, random_tree, tree_of

CELL = RATE // 4


def test_four_layers_keep_their_own_walks_and_never_drift_apart_in_an_hour():
    trees = [groove_and_fill(), random_tree(300), tree_of([0, 1, 2]), tree_of([0] * 16, [1] * 32)]
    layers = Layer(), Layer(bias=-1), Layer(), Layer(bias=0.7)
    seed, count = 2**32 - 2, 3600 * 137 * 4 // 60
    options = {"bpm": 137, "cells_per_beat": 4, "bias": 0.2, "dry": True, "solo": "clap"}
    cells = Offline(trees, rate=8000, seed=seed, layers=layers, **options).cells(count, 100)[:count]
    seeds, biases = (2**32 - 2, 2**32 - 1, 0, 1), (0.2, -1, 0.2, 0.7)
    for n, tree in enumerate(trees):
        said = [(cell.layers[n].symbol, cell.layers[n].seam) for cell in cells]
        assert said == list(islice(walk(tree, biases[n], seeds[n]), count))
    frames = np.array([cell.frame for cell in cells])
    assert np.abs(frames - frames[0] - np.arange(count) * 8000 * 15 / 137).max() <= 0.5


def test_a_cell_reports_each_layers_strip():
    trees = [tree_of([1]), tree_of([4]), tree_of([0]), tree_of()]
    strips = Strip(), Strip(voice="hat", velocity=55, note=0)
    layers = Layer(strips=strips), Layer(), Layer(mute=True), Layer()
    assert Offline(trees, layers=layers).cells(1)[0].layers == (
        (trees[0].serial, 1, Symbol.SNARE, True, False, "hat", 55, 0),
        (trees[1].serial, 1, Symbol.REST, True, False, None, 0, None),
        (trees[2].serial, 1, Symbol.KICK, True, True, "kick", 100, None),
        (trees[3].serial, 0, None, False, False, None, 0, None),
    )


@pytest.mark.parametrize("velocity", [1, 50, 100, 127])
def test_any_voice_sounds_on_any_strip_at_the_square_of_its_velocity(velocity):
    layers = Layer(), Layer(strips=(Strip(), Strip(), Strip(1.5, False, -1, None, "rim", velocity)))
    machine = Offline([tree_of([4]), tree_of([2])], layers=layers, dry=True)
    heard = machine.seconds(0.2)[machine.cells()[0].frame :, 0]
    rim = load_voice("rim", None, RATE).table[0, 0, : len(heard)]
    assert heard[: len(rim)] == pytest.approx(rim * 1.5 * (velocity / 100) ** 2, rel=1e-5, abs=1e-9)


def test_layers_that_are_moved_sound_exactly_as_if_they_were_not():
    layers = layer_of("ride"), layer_of("low_tom", bias=1), Layer()
    moved, still = (
        Offline([groove_and_fill() for _ in layers], layers=layers, bias=0.5) for _ in range(2)
    )
    for _ in range(12):
        assert np.array_equal(moved.seconds(0.37), still.seconds(0.37))
        moved.arrange(1, 2, 0)
        assert not moved.deck.needs_load
        moved.cells()
    assert [s.tree for s in moved.cells(1)[-1].layers] == [t.serial for t in moved.deck.trees]


def test_a_new_layer_is_silent_until_it_is_in_step_and_so_is_one_that_returns():
    machine, new = Offline(tree_of([0, 1, 2])), (tree_of([3, 2, 1, 0]), Layer())
    cells = machine.cells(1)
    machine.arrange(new, 0)
    assert spoken(joined := machine.cells(5)) == [None, None, None, 3, 2]
    machine.arrange(1)
    cells += machine.cells(1)
    machine.arrange(new, 0)
    assert spoken(back := machine.cells(3)) == [None, 3, 2]
    assert spoken(cells[:1] + joined + cells[1:] + back, -1) == [0, 1, 2] * 3 + [0]


def test_a_cue_goes_between_any_numbers_of_layers_at_the_bar_line():
    machine = Offline(tree_of([0]), cells_per_bar=4)
    machine.cells(1)
    for count in (4, 2, 3, 1):
        trees = [tree_of([n, 4, 4]) for n in range(count)]
        deck = Deck(Score(trees, Settings(cells_per_bar=4, layers=(Layer(),) * count)))
        machine.machine.load(deck)
        machine.machine.cue(deck)
        *before, first = machine.cells(4)
        assert {cell.deck for cell in before} != {deck.serial} == {first.deck}
        assert [said.symbol for said in first.layers] == list(range(count))


def swell(name, sample, rate):
    """So smooth that any step in the sound is the machine's."""
    return LoadedVoice(0.05 * np.hanning(2 * rate).astype(np.float32)[None, None])


CHANGES = {
    "add": lambda m: m.arrange(0, (tree_of([0]), layer_of("rim")), 1),
    "remove": lambda m: m.arrange(1),
    "move": lambda m: m.arrange(1, 0),
    "another tree": lambda m: m.arrange((tree_of([1]), layer_of("clap", gain=0.1, pan=1)), 1),
    "mute": lambda m: m.set("mute", True, layer=0),
    "voice": lambda m: m.set("voice", "ride", 0),
    "velocity": lambda m: m.set("velocity", 1, 0),
    "cue": lambda m: m.machine.cue(Deck(Score(tree_of([0]), Settings()), dry=True)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_of_layers_clicks(change, monkeypatch):
    monkeypatch.setattr(decks, "load_voice", swell)
    layers = layer_of("kick", gain=1.5, pan=-1), layer_of("snare", gain=0.5, pan=1)
    machine = Offline([tree_of([0]), tree_of([0])], layers=layers, dry=True, cells_per_bar=2)
    heard = [machine.seconds(1.3)]
    CHANGES[change](machine)
    heard.append(machine.seconds(0.3))
    machine.machine.load(machine.machine.deck)
    machine.machine.tidy()
    heard = np.concatenate([*heard, machine.seconds(2.5)])
    assert heard.max() > 0.2
    assert np.abs(np.diff(heard, axis=0)).max() < heard.max() / (0.007 * RATE)


def test_a_layer_that_takes_anothers_seat_has_neither_its_voice_nor_its_fader():
    machine = Offline(tree_of([0]), layers=(layer_of("rim", gain=0.1),), dry=True)
    machine.seconds(0.24)
    machine.arrange((tree_of([0]), layer_of("clave", pan=-1)))
    assert machine.deck.needs_load and machine.deck.voice(0, 0) is None
    assert not machine.seconds(0.26).any()
    machine.machine.load(machine.deck)
    clave = load_voice("clave", None, RATE)
    assert not machine.deck.needs_load and machine.deck.voice(0, 0) is clave
    heard = machine.seconds(0.2)[machine.cells()[2].frame - 2 * CELL :, 0]
    assert any(np.allclose(heard[:4000], variant[0, :4000]) for variant in clave.table)


def test_a_removed_layers_tree_is_freed_at_once_and_its_voice_when_it_has_rung_out():
    machine = Offline([tree_of([4]), tree_of([0])], layers=(Layer(), layer_of("ride")), dry=True)
    machine.cells(1)
    tree = weakref.ref(machine.deck.trees[1])
    (table,) = (weakref.ref(t) for t in machine.deck.tables if t.rings_until)
    machine.arrange(0)
    for rings in (True, True, False):  # the ride lasts 3.2 s
        machine.machine.tidy()
        gc.collect()
        assert not tree() and bool(table()) == rings
        assert machine.seconds(2).any() == rings


def test_a_sample_that_hangs_holds_up_no_other_load_and_no_new_rate(monkeypatch, tmp_path):
    reading, go = threading.Event(), threading.Event()

    def hanging(name, sample, rate):
        if sample:
            reading.set()
            go.wait()
        return replace(load_voice(name, None, rate), sample=sample)

    monkeypatch.setattr(decks, "load_voice", hanging)
    monkeypatch.setattr(decks, "load_kernels", lambda _: None)
    offline = Offline(tree_of([0, 1]), rate=8000)
    offline.set("sample", tmp_path, 0)
    offline.set("voice", "hat", 1)
    loader = threading.Thread(target=offline.machine.load, args=(offline.deck,), daemon=True)
    loader.start()
    reading.wait()
    assert offline.deck.voice(0, 1) is not None and offline.deck.needs_load
    offline.machine.load(other := Deck(Score(tree_of([1]))))
    offline.machine.tune(16_000)
    assert other.voice(0, 1).table is load_voice("snare", None, 16_000).table
    assert offline.deck.voice(0, 1).table is load_voice("hat", None, 16_000).table
    go.set()
    loader.join()
    late = offline.deck.voice(0, 0)
    assert late.sample == tmp_path and late.table is load_voice("kick", None, 16_000).table


def test_a_deck_refuses_trees_that_are_not_one_for_each_layer_and_plays_on():
    machine = Offline(tree_of([1]))
    with pytest.raises(ValueError, match="one tree for each"):
        machine.deck.update(Settings(layers=(Layer(), Layer())))
    assert spoken(machine.cells(2)) == [1, 1]
