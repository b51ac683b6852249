"""The real callback under a made-up master, in made-up time."""

import ctypes
import time
from itertools import pairwise

import numpy as np
import pytest

from possibles.engine.inputs.midi_clock import MidiClock
from possibles.engine.inputs.midi_in import Message
from possibles.engine.studio.stretch import last_stretch
from support.components import said
from support.machines import Offline
from support.trees import tree_of

CLOCK, START, CONTINUE, STOP = b"\xf8", b"\xfa", b"\xfb", b"\xfc"
LATENCY_S, RATE = 0.035, 48_000
PHRASE = [0, 1, 2, 3, 1, 1, 2, 2, 3, 3, 0, 0, 2, 0, 1, 3]


class Band:
    """A master and the machine. Frame 0 is heard at time 0, and made one latency earlier."""

    def __init__(self, monkeypatch):
        @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p)
        def native_clock(ns, _):
            ns[0] = round((self._frames / RATE - LATENCY_S) * 1e9)
            return 0

        address = lambda: ctypes.cast(native_clock, ctypes.c_void_p).value  # noqa: E731
        monkeypatch.setattr("possibles.engine.machine.machine.native_clock", address)
        self.offline = Offline(tree_of(PHRASE), playing=False, cells_per_beat=4, cells_per_bar=16)
        self.machine, self.jitter_s = self.offline.machine, 0.0
        self.offline.ticket.grant(self.machine, LATENCY_S)
        self.clock = MidiClock(self.machine, self.play, 0)
        self.now_s, self.clocks_s, self._frames = 0.0, [], 0
        self._random = np.random.default_rng(5)
        monkeypatch.setattr(time, "perf_counter", lambda: self.now_s)

    def play(self, playing):
        self.clock.will_play(playing)
        self.machine.playing = playing

    def wait(self, seconds):
        self.now_s += seconds
        frames = round((self.now_s + LATENCY_S) * RATE) - self._frames
        self.offline.ticket.pull(frames)
        self._frames += frames
        self.clock.tick()

    def send(self, *messages):
        self.clock.hear([Message(self.now_s, bytes(data)) for data in messages])

    def run(self, bpm, beats, *, is_heard=True):
        for _ in range(round(beats * 24)):
            self.clocks_s.append(self.now_s)
            if is_heard:
                error_s = self._random.uniform(-self.jitter_s, self.jitter_s)
                self.clock.hear([Message(self.now_s + error_s, CLOCK)])
            self.wait(2.5 / bpm)

    def start(self, *messages):
        self.send(*messages or [START])
        self.offline.cells()
        self.clocks_s = []

    def off_ms(self, cells, clocks_a_cell=6):
        """How far each cell is from the master's clock of the same number."""
        pairs = zip(cells, self.clocks_s[::clocks_a_cell], strict=False)
        return np.array([(cell.due_s - true_s) * 1e3 for cell, true_s in pairs])


def places(cells):
    return [cell.place for cell in cells]


def is_on_the_phrase(cells):
    return all(cell.layers[0].symbol == PHRASE[cell.slot] for cell in cells)


@pytest.fixture
def band(monkeypatch):
    return Band(monkeypatch)


def test_the_first_clock_after_start_is_the_downbeat_which_sounds_late_and_the_rest_on_time(band):
    band.run(100, 2)
    assert not band.machine.playing
    assert (band.machine.bpm, band.clock.words) == (
        pytest.approx(100),
        "MIDI clock, waiting for Start",
    )
    band.start()
    band.run(100, 8)
    cells = band.offline.cells()
    assert places(cells) == list(range(33)) and is_on_the_phrase(cells)
    first, *rest = band.off_ms(cells)
    assert 35 < first < 40 and np.abs(rest).max() < 0.1


def test_under_jitter_and_a_jump_no_cell_is_doubled_or_skipped(band):
    band.jitter_s = 0.002
    band.start()
    band.run(120, 16)
    band.run(140, 8)
    band.run(60, 8)
    cells = band.offline.cells()
    off_ms = np.abs(band.off_ms(cells))
    assert places(cells) == list(range(len(cells))) and len(off_ms) == 128
    assert off_ms[16:64].max() < 1 and off_ms[80:96].max() < 3 and off_ms[112:].max() < 3
    assert all(b.due_s - a.due_s > 0.49 * b.length_s for a, b in pairwise(cells))


@pytest.mark.parametrize(("bpm", "jitter_s"), [(60, 0.002), (120, 0.002), (200, 0)])
def test_a_lost_clock_moves_no_cell(band, bpm, jitter_s):
    band.jitter_s = jitter_s
    band.start()
    for beats in (12, 2, 3):
        band.run(bpm, beats)
        band.run(bpm, 1 / 24, is_heard=False)
    band.run(bpm, 4)
    cells = band.offline.cells()
    assert places(cells) == list(range(len(cells)))
    assert np.abs(band.off_ms(cells)[16:]).max() < 1


@pytest.mark.parametrize("beats_before", [0, 2])
def test_a_take_from_start_lies_on_the_masters_grid(band, beats_before):
    band.run(140, beats_before)
    band.start()
    band.run(140, 8.5)
    take = last_stretch(band.offline.cells()).as_heard(RATE)
    frames = take.lead_frames + take.end_frame - take.cells[0].frame
    assert frames / RATE == pytest.approx(8 * 60 / 140, abs=2e-4)
    assert [cell.bpm for cell in take.cells] == pytest.approx([140] * 32, abs=0.01)


def test_the_offset_moves_the_sound(band):
    band.clock.offset_s = -0.012
    band.start()
    band.run(120, 4)
    assert band.off_ms(band.offline.cells())[4:] == pytest.approx(-12, abs=0.1)


def test_continue_goes_on_from_stop_or_from_a_song_position_in_the_middle_of_the_phrase(band):
    band.start()
    band.run(120, 1.5)
    band.send(STOP)
    band.run(120, 1)
    assert not band.machine.audible
    band.start(CONTINUE)
    band.run(120, 1)
    assert places(cells := band.offline.cells())[:3] == [6, 7, 8] and is_on_the_phrase(cells)
    band.send(STOP)
    band.wait(1)
    band.start([0xF2, 5, 1], CONTINUE)
    band.run(120, 4)
    assert places(cells := band.offline.cells())[:2] == [133, 134] and is_on_the_phrase(cells)
    assert np.abs(band.off_ms(cells)[1:]).max() < 0.1


def test_a_master_that_loops_makes_no_flam(band):
    band.start()
    for _ in range(3):
        band.run(120, 4)
        band.send([0xF2, 0, 0])
    cells = band.offline.cells()
    assert [cell.slot for cell in cells] == [*range(16)] * 3 + [0] and is_on_the_phrase(cells)
    assert np.abs(band.off_ms(cells)[1:]).max() < 0.1


def test_a_clock_that_vanishes_is_said_and_is_rejoined_on_the_bar(band):
    band.start()
    band.run(132, 6)
    band.run(132.05, 9.3, is_heard=False)
    assert said() == ["The MIDI clock has gone; playing on at 132.0 bpm."]
    assert band.clock.words == "no MIDI clock"
    band.run(132.05, 6.7)
    cells = band.offline.cells()
    assert places(cells) == list(range(len(cells)))
    assert np.abs(band.off_ms(cells)[-16:]).max() < 0.1
    assert said()[1:] == ["The MIDI clock is back."]


def test_play_joins_a_running_master_at_its_next_bar_line(band):
    band.start()
    band.run(120, 1)
    band.play(False)
    band.run(120, 4)
    band.offline.cells()
    band.play(True)
    band.run(120, 4)
    cells = band.offline.cells()
    assert places(cells)[0] == 32 and is_on_the_phrase(cells)
    assert cells[0].due_s == pytest.approx(band.clocks_s[32 * 6], abs=1e-4)


def test_with_no_clock_play_uses_the_last_tempo(band):
    band.run(150, 2)
    assert not band.clock.set_tempo(90)
    band.wait(1)
    band.play(True)
    band.wait(1)
    assert np.diff([cell.due_s for cell in band.offline.cells()]) == pytest.approx(0.1, abs=1e-4)
    assert band.clock.set_tempo(90) and not said()


@pytest.mark.parametrize(("bpm", "ours"), [(300, 150), (600, 150), (30, 60), (240, 240), (40, 40)])
def test_a_tempo_out_of_range_is_followed_at_a_power_of_two(band, bpm, ours):
    band.jitter_s = 0.001
    band.start()
    band.run(bpm, 8 * bpm / ours)
    assert band.machine.bpm == pytest.approx(ours, rel=0.002)
    for cell in band.offline.cells()[-9:-1]:
        true_s = band.clocks_s[round(cell.place * 6 * bpm / ours)]
        assert cell.due_s == pytest.approx(true_s, abs=0.001)


@pytest.mark.parametrize("seed", range(4))
def test_no_run_of_messages_makes_a_clump(band, seed):
    random = np.random.default_rng(seed)
    kinds = [CLOCK] * 30 + [START, CONTINUE, STOP, b"\xf2", b"\xf2\x7f\x7f", b"\xf2\x03\x00"]
    for _ in range(600):
        band.send(*(kinds[n] for n in random.integers(len(kinds), size=random.integers(4))))
        band.wait(random.choice([0.0001, 0.02, 0.02, 0.02, 0.5], p=[0.2, 0.26, 0.26, 0.27, 0.01]))
    cells = band.offline.cells()
    assert cells and all(b.due_s - a.due_s > 0.025 for a, b in pairwise(cells))
