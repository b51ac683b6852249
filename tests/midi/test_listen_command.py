"""`L` on a whole instrument, fed from a real JACK port."""

import time
from collections import Counter
from contextlib import closing
from itertools import product

import pytest

from possibles.engine.inputs.controls import Note
from possibles.engine.instrument import Command
from possibles.engine.preferences import preferences_path
from possibles.engine.score import Score, Settings
from possibles.engine.sessions import find_score
from possibles.engine.tree import Symbol
from support.components import said, until
from support.drumming import phrases
from support.screens import instrument, playing
from support.trees import tree_of

# Notes and velocities, and the layer and symbol that the manual gives them.
KICKS = {(36, 100): "K", (36, 30): "S", None: "."}
SNARES = {(40, 100): "K", (38, 30): "S", (37, 90): "c", (39, 90): "*", None: "."}
CYMBALS = {(42, 90): "K", (46, 90): "S", (49, 90): "*"}
BOUND = 41, 100  # a low tom


def test_twenty_bars_into_a_jack_port_leave_the_last_sixteen_in_the_trees(jack):
    import rtmidi

    preferences_path().parent.mkdir(parents=True)
    preferences_path().write_text('[controls]\n"note 41" = "layer/3/mute"\n')
    chords = list(product(KICKS, SNARES, CYMBALS))
    bars = [(chords[n], chords[-1 - n]) for n in range(20)]
    pads = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, "pads")
    pads.open_virtual_port("out")
    score = Score(tree_of([0, 1]), Settings(bpm=110, cells_per_bar=2))
    try:
        with closing(instrument(score, midi_in="pads")) as opened:

            def wait(condition):
                until(lambda: opened.tick() is None or condition(), what=said)

            wait(lambda: opened.rig.inputs.midi.port)
            opened.do(Command("listen"))
            wait(lambda: opened.session.name == "live" and opened.trace.last)
            start = opened.trace.last
            first_s = start.due_s + (4 - start.slot) * start.length_s
            for cell, chord in enumerate(chord for bar in bars for chord in bar):
                while (wait_s := first_s + (cell - 0.2) * start.length_s - time.perf_counter()) > 0:
                    time.sleep(min(opened.tick(), wait_s, 0.02))
                for hit in filter(None, [*chord, BOUND]):
                    pads.send_message([0x99, *hit])
            wait(lambda: opened.trace.last.bar > start.bar + 22)
            opened.do(Command("listen"))
            assert (opened.listening, opened.is_playing) == (None, True)
    finally:
        pads.delete()
    kept = find_score(None, "live")
    assert (kept.settings.bpm, kept.settings.cells_per_bar) == (110, 2)
    for layer, letters in enumerate([KICKS, SNARES, CYMBALS]):
        lines = ("".join(letters[chord[layer]] for chord in bar) for bar in bars[4:])
        assert phrases(kept.trees[layer]) == Counter(lines)
    assert phrases(kept.trees[3]) == {"..": 16}


async def test_without_a_midi_input_it_says_what_is_needed():
    async with playing() as player:
        await player.press("L")
        await player.see("--midi-in")
        assert (player.instrument.listening, player.instrument.session.name) == (None, "default")


async def test_it_shows_what_it_hears_and_only_an_edit_ends_it(jack):
    async with playing(
        Score(None, Settings(bpm=240, cells_per_bar=2)), midi_in="virtual"
    ) as player:
        opened = player.instrument
        await player.until(lambda: opened.rig.inputs.midi.port)
        await player.press("L")
        await player.see("Listening: play along")
        await player.until(lambda: opened.trace.last)
        opened.remote.on_note(Note(opened.trace.last.due_s, 10, 38, 100))
        await player.see("Listening, 1 of 16 bars")
        await player.press("] m J l")
        assert opened.listening
        await player.press("escape f")
        assert not opened.listening
        assert player.editor.tree.child(0, Symbol.CRASH)
        await player.press("u")
        assert [phrases(tree).total() for tree in opened.score.trees] == [1] * 4


@pytest.mark.parametrize("settles", [False, True])
def test_opening_another_session_ends_it(jack, settles):
    with closing(instrument(midi_in="virtual")) as opened:
        until(lambda: opened.rig.inputs.midi.port)
        opened.do(Command("listen"))
        until(lambda: opened.tick() is None or not settles or opened.session.name == "live")
        opened.do(Command("open", "other"))
        until(lambda: opened.tick() is None or opened.session.name == "other")
        assert opened.listening is None
    if settles:
        assert find_score(None, "live").motifs == 0
