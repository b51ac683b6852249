"""Listening with the real callback, and time counted in its frames."""

import random
from collections import Counter
from types import SimpleNamespace

import pytest

from possibles.engine.inputs.controls import Note
from possibles.engine.instrument.listening import Listening
from possibles.engine.midi.recent import LAYERS, PlayedBar, RecentBars
from possibles.engine.score import Settings
from possibles.engine.tree import ROOT, Symbol
from support.drumming import phrases, spelt
from support.machines import Offline, spoken
from support.trees import weights

RATE, CELL_S, STEP_S = 8000, 0.125, 0.02
PADS = {"K": 36, "S": 38, "h": 42, "t": 48}  # each is its layer's first strip


class Room:
    """A machine at 240 bpm in eighths, and a player whose notes arrive `late_s` after they fall."""

    def __init__(self, late_s=0.0, delay_s=0.0):
        def cells_after(number):
            cells = self.offline.machine.rings.cells_after(number)
            return [cell._replace(due_s=(cell.number - 1) * CELL_S) for cell in cells]

        rings = SimpleNamespace(header={"cells": 0}, cells_after=cells_after)
        self.listening = Listening(Settings(bpm=240), rings)
        self.trees = self.listening.score.trees
        self.offline = Offline(list(self.trees), rate=RATE, layers=LAYERS, bpm=240)
        self.now_s, self.late_s, self.delay_s, self.notes = -0.035, late_s, delay_s, []

    def play(self, bars, first=0, off=lambda: 0):
        self.notes += [
            Note((8 * (first + n) + cell + off()) * CELL_S + self.delay_s, 10, PADS[pad], 100)
            for n, bar in enumerate(bars)
            for line in bar.split()
            for cell, pad in enumerate(line)
            if pad != "."
        ]
        self.notes.sort()

    def run_to(self, bar):
        while self.now_s < 8 * bar * CELL_S:
            self.offline.seconds(STEP_S)
            self.now_s += STEP_S
            while self.notes and self.notes[0].time_s + self.late_s <= self.now_s:
                self.listening.hear(self.notes.pop(0))
            self.listening.follow(self.offline.deck.serial, self.now_s, self.delay_s)


def random_bars(count, seed=0):
    rng = random.Random(seed)
    lines = ([rng.choices(pad + ".", k=8) for pad in PADS] for _ in range(count))
    return [" ".join(map("".join, bar)) for bar in lines]


def expected(bars, layer):
    """Every motif's weight."""
    lines = [[Symbol.REST * (pad == ".") for pad in bar.split()[layer]] for bar in bars]
    return Counter(tuple(line[:depth]) for line in lines for depth in range(1, 9))


@pytest.mark.parametrize(("late_s", "delay_s"), [(0, 0), (0.3, 0), (0, 0.2)])
def test_it_holds_exactly_the_last_sixteen_bars_that_had_notes(late_s, delay_s):
    room, bars, rng = Room(late_s, delay_s), random_bars(20), random.Random(1)
    room.play(bars[:10], 1, lambda: rng.uniform(-0.45, 0.45))
    room.play(bars[10:], 14, lambda: rng.uniform(-0.45, 0.45))
    room.run_to(27)
    assert list(map(weights, room.trees)) == [expected(bars[4:], layer) for layer in range(4)]
    assert [tree.events for tree in room.trees] == [160] * 4


def test_the_machine_only_ever_plays_whole_bars_that_it_heard_and_keeps_the_count():
    room, bars = Room(), random_bars(120)
    room.play(bars)
    room.run_to(120)
    cells = room.offline.cells()
    assert [cell.place for cell in cells] == list(range(len(cells)))
    for layer in range(4):
        said = spelt(spoken(cells, layer))
        heard = [bar.split()[layer].replace(list(PADS)[layer], "K") for bar in bars]
        assert said[:16] == "........" + heard[0]
        for bar in range(1, 120):
            assert said[8 * bar : 8 * bar + 8] in heard[max(bar - 17, 0) : bar]


def test_a_phrase_stays_until_the_reader_has_finished_it():
    room = Room(late_s=1.2)
    room.play(["K......."])
    room.run_to(1.4)
    assert phrases(room.trees[0]) == {"K.......": 1, "........": 1}
    room.run_to(2.1)
    assert phrases(room.trees[0]) == {"K.......": 1}
    assert [cell.slot for cell in room.offline.cells() if cell.layers[0].seam] == [0, 0, 0]


def test_a_long_session_does_not_grow():
    recent, rng = RecentBars(16), random.Random(0)
    for _ in range(250):
        bar = PlayedBar(16)
        for cell in range(16):
            bar.add(cell, 0, 36, rng.choice([30, 100]))
        recent.join(bar)
        recent.tidy()
    tree = recent.trees[0]
    assert (phrases(tree).total(), sum(map(tree.count, tree.children(ROOT)))) == (16, 16)
    assert tree.arena_nodes < 2000


def test_it_says_what_it_heard_and_keeps_nothing_of_an_unfinished_bar():
    room = Room()
    room.play(["K...K... ..S..... hhhhh..."])
    room.notes += [Note(5 * CELL_S, 10, 38, 30), Note(6.9 * CELL_S, 10, 100, 100)]
    room.run_to(0.75)
    assert room.listening.words == "Listening, 0 of 16 bars: ●×◆×●◇·· soft snare."
    room.run_to(0.88)
    assert "note 100 has no voice" in room.listening.words
    room.listening.recent.close()
    assert room.listening.score.motifs == 0
