"""The real sender, seen from a real JACK port."""

import signal
import subprocess
from contextlib import closing

import pytest

from possibles.engine.instrument.rig import Rig, Routing
from possibles.engine.machine import Deck
from possibles.engine.preferences import Preferences, read_preferences
from possibles.engine.score import Score, Settings
from possibles.tui.acts import ACTS
from support.components import said, until
from support.jack import CLOCK, CONTINUE, START, STOP, hanging, notes
from support.screens import playing
from support.terminal import POSSIBLES, run
from support.trees import groove_and_fill, tree_of

GENERAL_MIDI = {0: 36, 1: 38, 2: 56, 3: 49}
KICK = (0x99, 36, 100)


def rig_for(tree, port, bpm=120):
    deck = Deck(Score(tree, Settings(bpm=bpm)))
    return closing(Rig(deck, "test", Routing("none", midi_out=port), Preferences()))


def is_said(words):
    until(lambda: any(words in notice for notice in said()), what=said)


def kicks(folder, bpm, cells_per_bar=8):
    params = f'{{"bpm": {bpm}, "cells_per_bar": {cells_per_bar}}}'
    path = folder / "kicks.json"
    path.write_text(f'{{"params": {params}, "tree": {{"root": {{"c": [{{"s": 0}}]}}}}}}')
    return path


def test_a_port_gets_the_notes_of_the_trace_12_clocks_an_eighth_and_every_note_off(jack):
    gear = jack.monitor()
    with rig_for(groove_and_fill(), "DRUM", bpm=200) as rig:
        header = rig.machine.rings.header
        rig.play()  # before the port is open
        until(lambda: header["cells"] >= 9)
        assert rig.midi.port == "drum-box:input"
        rig.stop()
        gear.wait_for(STOP)
        rig.machine.deck.update(rig.machine.deck.settings.set("mute", True, 0))
        rig.play()
        until(lambda: header["cells"] >= 20)
        rig.stop()
        messages, cells = gear.wait_for(STOP, 2), rig.machine.rings.cells_after(0)
    heard = [
        GENERAL_MIDI[cell.layers[0].symbol]
        for cell in cells
        if cell.layers[0].symbol != 4 and not cell.layers[0].muted
    ]
    assert any(cell.layers[0].muted for cell in cells)
    assert notes(messages) == heard
    assert messages.count(CLOCK) == 12 * len(cells)
    assert not hanging(messages)
    assert [m for m in messages if m[0] > 0xF0 and m != CLOCK] == [START, STOP, CONTINUE, STOP]
    assert not said()


def test_play_with_bars_ends_with_stop_after_the_last_bar(jack, tmp_path):
    gear = jack.monitor()
    done = run("play", kicks(tmp_path, 240, 3), "--bars=2", "--device=none", "--midi-out=drum")
    messages = gear.wait_for(STOP)
    assert (messages[:3], messages[-1]) == ([START, CLOCK, KICK], STOP)
    assert (messages.count(CLOCK), messages.count(KICK)) == (72, 6)
    assert "MIDI: drum-box:input." in done.stderr
    assert "ALSA" not in done.stderr


@pytest.mark.parametrize("name", ["SIGKILL", "SIGHUP"])
def test_no_note_hangs_when_the_instrument_is_killed(jack, tmp_path, name):
    gear = jack.monitor()
    command = [*POSSIBLES, "play", kicks(tmp_path, 40), "--device=none", "--midi-out=drum"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            gear.wait_for(KICK)
        finally:
            process.send_signal(getattr(signal, name))
    assert not hanging(gear.wait_for(STOP))
    until(lambda: "possibles" not in jack.run("jack_lsp"))


def test_a_port_that_is_missing_or_vanishes_is_said_once_and_picked_up(jack):
    with rig_for(tree_of([0]), "drum") as rig:
        rig.play()
        is_said('there is no MIDI port "drum"; `possibles devices` lists them')
        gear = jack.monitor()
        gear.wait_for(KICK)
        gear.close()
        is_said('"drum-box:input" has gone')
        assert (rig.midi.port, rig.machine.audible) == (None, True)
        messages = jack.monitor().wait_for(KICK)
        assert (messages[0][0], messages[1]) == (0xF2, CONTINUE)
        assert len(said()) == 4


def test_a_virtual_port_can_be_read_and_outlives_a_crash_of_its_server(jack):
    with rig_for(tree_of([0]), "virtual:jack") as rig:
        rig.play()
        until(lambda: rig.midi.port)
        jack.kill()
        is_said("has gone")
        jack.start()
        until(lambda: rig.midi.port)
        gear = jack.monitor()
        jack.run("jack_connect", "possibles:possibles", gear.port)
        assert CLOCK in gear.wait_for(KICK, 2)


async def test_the_chooser_sets_the_port_the_channel_and_a_note_and_they_are_kept(jack):
    gear = jack.monitor()
    async with playing(Score(tree_of([0]), Settings())) as player:
        for typed in ("drum", "channel 3", "kick 35", "open hat 26"):
            player.app.perform(ACTS["midi_out"])
            await player.see("drum-box:input  ")
            await player.type(typed)
            await player.press("enter")
        await player.press("space")
        await player.until(lambda: (0x92, 35, 100) in gear.messages)
    assert not hanging(gear.wait_for(STOP))
    kept = read_preferences()
    assert (kept.midi_out, kept.midi_channel) == (gear.port, 3)
    assert kept.midi_notes == {"kick": 35, "open_hat": 26}
