"""The real program, on a real terminal, through PortAudio to a real sound server."""

import numpy as np

from possibles.engine.sessions import find_score
from support.components import RATE, need_portaudio, onsets, until
from support.trees import weights


def ends_on_the_grid(samples):
    """Whether the last twelve hits are a cell apart, to within 2 ms."""
    hits = onsets(samples, RATE, threshold=0.25)[-12:]
    return len(hits) == 12 and np.abs(np.diff(hits) - RATE / 4).max() < 0.002 * RATE


def test_the_hand_is_silent_and_the_machine_hits_on_the_grid(sound_server, terminal):
    recording, window = sound_server.record(), terminal()
    window.wait_for("Sound: default.")
    window.press("x", 0.3)
    window.press("x", 0.3)
    window.press("a s a s p p o left up 1 1 ] [")
    window.wait_for("4 motifs")
    window.read(0.5)
    assert sound_server.streams == 0
    assert not recording.samples().any()

    window.press("space")
    window.wait_for("The machine is walking 4 motifs")
    until(lambda: window.read() or ends_on_the_grid(recording.samples()), 60)
    window.press("ctrl+q")
    assert window.wait_for_exit() == 0

    recording.stop()
    assert weights(find_score(None, None).tree) == {
        (0,): 1,
        (0, 1): 1,
        (0, 1, 0): 1,
        (0, 1, 0, 1): 2,
    }


def test_it_is_all_there_at_the_next_start_and_nothing_reopens_sounding(sound_server, terminal):
    first = terminal()
    first.wait_for("Not started")
    first.press("space f f > ]")
    first.wait_for("17 motifs")
    first.press("ctrl+c")
    assert first.wait_for_exit() == 0

    second = terminal()
    second.wait_for("Sound: default.")
    assert all(text in second.text for text in ("17 motifs", "130 bpm", "+0.05", "Not started"))
    assert sound_server.streams == 0


def test_without_a_device_the_walk_goes_on_and_the_screen_says_why(terminal):
    need_portaudio()
    window = terminal()
    window.wait_for("No sound: there is no sound device; connect one")
    window.press("space")
    window.wait_for("┃● ▁ ◆ ▁")
    assert "No output" in window.text
