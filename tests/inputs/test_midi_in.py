"""The real receiver, on a real JACK server, under programs that we did not write."""

import signal
import subprocess
from contextlib import closing, contextmanager

import numpy as np
import pytest

from possibles.engine.preferences import read_preferences
from possibles.engine.score import Score, Settings
from possibles.tui.acts import ACTS
from support.components import need, said, until
from support.jack import CLOCK, START, STOP
from support.screens import instrument, playing
from support.terminal import POSSIBLES
from support.trees import tree_of


@contextmanager
def running(jack, port, *command):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: port in jack.run("jack_lsp"))
            yield
        finally:
            process.send_signal(signal.SIGINT)


def master(jack):
    return running(jack, "mclk_out", need("jack_midi_clock", "jack-midi-clock"), "-Bb", "200")


def transport(*orders):
    subprocess.run("jack_transport", input="\n".join(orders), text=True, capture_output=True)


def test_it_follows_jack_midi_clock_bridges_it_and_picks_up_its_port_again(jack):
    gear, score = jack.monitor(), Score(tree_of([0]), Settings(bpm=90))
    with closing(instrument(score, midi_in="mclk", sync="midi", midi_out="drum")) as opened:

        def wait(condition):
            until(lambda: opened.tick() is None or condition(), what=said)

        opened.prepare()
        inputs, rings = opened.rig.inputs, opened.machine.rings
        wait(lambda: any('no MIDI port "mclk"' in notice for notice in said()))
        with master(jack):
            wait(lambda: inputs.midi.port and opened.rig.midi.port)
            assert not opened.is_playing
            transport("play")
            wait(lambda: rings.header["cells"] >= 20)
            transport("stop", "locate 0")
            wait(lambda: not opened.is_playing)
            cells, messages = rings.cells_after(0), gear.wait_for(STOP)
        assert [cell.place for cell in cells] == list(range(len(cells)))
        # A server with no sound card runs slow on a busy machine.
        assert np.median([cell.bpm for cell in cells]) == pytest.approx(200, rel=0.1)
        assert (messages[0], messages.count(CLOCK)) == (START, 12 * len(cells))
        wait(lambda: not inputs.midi.port)
        with master(jack):
            wait(lambda: inputs.midi.port)
            transport("play")
            wait(lambda: opened.is_playing)
        wait(lambda: any("The MIDI clock has gone" in notice for notice in said()))
        assert opened.is_playing and opened.settings.bpm == 90


def test_play_waits_for_the_masters_start(jack, tmp_path):
    flags = ["--bars=1", "--device=none", "--midi-in=mclk", "--sync=midi"]
    with (
        master(jack),
        subprocess.Popen([*POSSIBLES, "play", *flags], stderr=subprocess.PIPE, text=True) as play,
    ):
        try:
            line = next(line for line in play.stderr if "MIDI in: jack_midi_clock" in line)
            assert "waiting for Start" in line
            transport("play")
            assert play.wait(30) == 0
        finally:
            play.terminate()


async def test_the_palette_chooses_the_input_and_learns_a_pad(jack):
    with running(jack, "pads:out", "jack_midiseq", "pads", "24000", "0", "60", "4000"):
        async with playing() as player:
            for act, shown, typed in (
                ("midi_in", "pads:out", "pads"),
                ("learn_control", "master", "layer/1/mute"),
            ):
                player.app.perform(ACTS[act])
                await player.see(shown)
                await player.type(typed)
                await player.press("enter")
            await player.until(lambda: player.instrument.settings.layers[0].mute)
    kept = read_preferences()
    assert (kept.midi_in, kept.controls) == ("pads:out", {"note 60 channel 1": "layer/1/mute"})
