"""The sender's logic, on a clock that the test moves."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.machine import Cell, Said
from possibles.engine.preferences import Preferences
from possibles.engine.studio.schedule import MidiSettings, Schedule
from possibles.engine.tree import Symbol
from support.jack import CLOCK, CONTINUE, START, STOP, hanging, notes

AHEAD_S = 0.035


def said(symbol=0, **fields):
    voice = Symbol(symbol).word if symbol < Symbol.REST else None
    return Said(1, 1, Symbol(symbol), False, False, voice, 100, None)._replace(**fields)


class Bench:
    """Reports cells a latency ahead, as the machine does, and wakes the schedule on time."""

    def __init__(self, count=0, per_beat=2, bpm=120, **orders):
        self.count, self.per_beat, self.bpm = count, per_beat, bpm
        self.now_s, self.due_s, self.number, self.run = 0.0, 1.0, 0, 1
        self.sent = []
        self.schedule = Schedule(
            lambda m: self.sent.append((self.now_s, tuple(m))), MidiSettings(**orders)
        )

    @property
    def messages(self):
        return [message for _, message in self.sent]

    def times(self, message):
        return [time_s for time_s, sent in self.sent if sent == message]

    def wait(self, until_s):
        while self.schedule.next_s <= until_s:
            self.now_s = max(self.now_s, self.schedule.next_s)
            self.schedule.send_due(self.now_s)
        self.now_s = max(self.now_s, until_s)

    def play(self, *symbols, muted=False, awake=True):
        for symbol in symbols:
            self.number += 1
            bar, slot = divmod(self.count, 8)
            place = self.number, 0, self.due_s, self.bpm, bar, 1, self.run, slot
            layers = symbol if isinstance(symbol, tuple) else (said(symbol, muted=muted),)
            cell = Cell(*place, self.per_beat, 8, layers)
            if awake:
                self.wait(cell.due_s - AHEAD_S)
            self.schedule.add(cell, self.now_s)
            self.count, self.due_s = self.count + 1, self.due_s + cell.length_s

    def stop(self, for_s=5.0):
        self.schedule.end_run(self.run)
        self.run, self.due_s = self.run + 1, self.due_s + for_s
        self.wait(self.due_s - AHEAD_S)


@pytest.mark.parametrize(("per_beat", "clocks_a_cell"), [(2, 12), (3, 8), (4, 6)])
def test_a_quarter_note_has_24_even_clocks_on_every_grid(per_beat, clocks_a_cell):
    bench = Bench(per_beat=per_beat, bpm=100)
    bench.play(0, 4, 1, 4, 2, 3)
    bench.stop()
    assert bench.times(CLOCK) == pytest.approx([1 + n * 0.025 for n in range(6 * clocks_a_cell)])
    assert notes(bench.messages) == [36, 38, 56, 49]
    assert bench.times((0x99, 38, 100)) == pytest.approx([1 + 2 * 0.6 / per_beat])
    assert (bench.messages[0], bench.messages[-1]) == (START, STOP)


def test_start_is_for_the_top_of_the_count_and_continue_for_anywhere_else():
    bench = Bench()
    bench.play(0, 0, 0)
    bench.stop()
    bench.play(0)
    bench.stop()
    bench.count = 0
    bench.play(0)
    bench.stop()
    transport = [message for message in bench.messages if message[0] > 0xF0 and message != CLOCK]
    assert transport == [START, STOP, CONTINUE, STOP, START, STOP]


def test_gear_is_told_the_place_that_a_master_has_jumped_to():
    bench = Bench()
    bench.play(0, 0, 0)
    bench.run, bench.count = 2, 24
    bench.play(0)
    bench.stop()
    transport = [message for message in bench.messages if message[0] > 0xF0 and message != CLOCK]
    assert transport == [START, STOP, (0xF2, 48, 0), CONTINUE, STOP]


def test_gear_that_joins_late_is_told_its_place_at_the_first_whole_sixteenth():
    bench = Bench(count=301, per_beat=3)
    bench.play(0, 1, 2, 3)
    bench.stop()
    assert bench.messages[:3] == [(0xF2, 404 % 128, 404 // 128), CONTINUE, CLOCK]
    assert notes(bench.messages) == [56, 49]


def test_the_channel_the_notes_and_the_offset_are_as_set():
    wished = Preferences(midi_channel=3, midi_notes={"snare": 40}, midi_offset_ms=-20)
    bench = Bench(**vars(MidiSettings.of(wished, 35, None, playing=True)))
    bench.play(0, 1)
    bench.stop()
    assert bench.times((0x92, 36, 100)) + bench.times((0x92, 40, 100)) == pytest.approx(
        [0.98, 1.23]
    )


def test_midi_leads_by_no_more_than_the_latency():
    assert (
        MidiSettings.of(Preferences(midi_offset_ms=-200), 35, None, playing=True).offset_s == -0.035
    )


def test_a_muted_cell_has_clock_and_no_note():
    bench = Bench()
    bench.play(0, muted=True)
    bench.stop()
    assert bench.messages == [START, *[CLOCK] * 12, STOP]


def test_the_last_cell_is_followed_by_stop_at_its_end():
    bench = Bench(last_cell=2)
    bench.play(0, 1)
    bench.wait(9)
    assert bench.times(STOP) == pytest.approx([1.5])


def test_a_halt_ends_the_note_that_is_on_even_if_the_channel_has_changed():
    bench = Bench()
    bench.play(0)
    bench.wait(1.01)
    bench.schedule.settings = MidiSettings(channel=1)
    bench.schedule.halt()
    bench.wait(9)
    assert bench.messages[-2:] == [(0x89, 36, 0), STOP]


def test_a_short_stall_costs_no_clock_and_sends_no_clump_of_notes():
    bench = Bench(per_beat=4, bpm=240)
    bench.play(0, 0)
    bench.now_s += 0.23
    woken_s = bench.now_s
    bench.play(1, 2, 3, awake=False)
    bench.play(0, 0)
    bench.stop()
    assert bench.messages.count(CLOCK) == 7 * 6
    assert notes([message for time_s, message in bench.sent if time_s == woken_s]) == [49]
    assert not hanging(bench.messages)


def test_after_a_long_stall_the_gear_is_stopped_and_placed_instead_of_rushed():
    bench = Bench()
    bench.play(0, 0)
    bench.wait(1.26)
    before, bench.now_s = len(bench.sent), 3.1
    bench.play(*[1] * 7, awake=False)
    bench.play(2)
    bench.wait(3.25)
    assert bench.messages[before:] == [
        *[(0x89, 36, 0), STOP],
        *[(0xF2, 18, 0), CONTINUE, CLOCK, (0x99, 56, 100)],
    ]


def test_cells_that_the_machine_bunches_up_make_one_note():
    bench = Bench()
    for symbol in (0, 1, 2):
        bench.due_s = 1 + symbol * 0.001
        bench.play(symbol)
    bench.stop()
    assert notes(bench.messages) == [36]
    assert bench.messages.count(CLOCK) == 36


runs = st.tuples(
    st.lists(st.integers(0, 4), min_size=1, max_size=9),
    st.integers(40, 240),
    st.sampled_from([2, 3, 4]),
    st.sampled_from([0.3, 0.9, 5]),
)


@given(st.lists(runs, min_size=1, max_size=5))
def test_however_soon_play_follows_stop_every_cell_is_sent_whole(runs):
    bench = Bench()
    for symbols, bench.bpm, bench.per_beat, cells_to_next_play in runs:
        bench.play(*symbols)
        bench.stop(for_s=(cells_to_next_play - 1) * 60 / bench.bpm / bench.per_beat)
    bench.wait(1e6)
    general_midi = {0: 36, 1: 38, 2: 56, 3: 49}
    assert notes(bench.messages) == [general_midi[s] for run in runs for s in run[0] if s != 4]
    assert bench.messages.count(CLOCK) == sum(len(run[0]) * 24 // run[2] for run in runs)
    assert bench.messages.count(STOP) == len(runs)
    assert not hanging(bench.messages)


def test_every_layer_sends_its_strips_note_or_the_configs_or_its_voices_at_its_velocity():
    bench = Bench(notes={"hat": 22, "clap": 30})
    own, by_config = said(voice="clap", note=0, velocity=1), said(voice="hat", velocity=127)
    bench.play((own, by_config, said(voice="ride"), said(muted=True)))
    bench.stop()
    ons = [message[1:] for message in bench.messages if message[0] == 0x99]
    assert ons == [(0, 1), (22, 127), (51, 100)]
    assert not hanging(bench.messages)


def test_two_layers_on_one_note_send_it_once_as_the_louder():
    bench = Bench()
    bench.play((said(velocity=40), said(1, note=36, velocity=90), said(velocity=127, muted=True)))
    bench.stop()
    assert [m for m in bench.messages if m[0] < 0xF0] == [(0x99, 36, 90), (0x89, 36, 0)]
