import numpy as np
import pytest
import soundfile

from possibles.dsp.layout import DELAY_FRAMES
from possibles.dsp.voices import VOICES
from possibles.engine.score import Layer, Strip
from support.machines import Offline, layer_of
from support.signals import RATE, sine
from support.trees import groove_and_fill, tree_of

CELL, FADE = RATE // 8, round(0.003 * RATE)
FIRST, SECOND = [0, 4, 4, 4], [4, 0, 4, 4]


def heard(phrases, layers, solo=None):
    trees = [tree_of(phrase) for phrase in phrases]
    machine = Offline(trees, layers=tuple(layers), dry=True, solo=solo, cells_per_beat=4)
    return machine.seconds(0.3)[DELAY_FRAMES:]


def left_of(voice, then, **strip):
    """A hit on the left, and a cell later another layer's on the right."""
    return heard([FIRST, SECOND], [layer_of(voice, pan=-1, **strip), then])[:, 0]


@pytest.mark.parametrize("voice", VOICES)
def test_only_hats_cut_an_open_hat_short_and_over_3_ms(voice):
    whole = left_of("open_hat", layer_of("kick", pan=1))
    fade = np.interp(np.arange(len(whole)), [CELL, CELL + FADE], [1, 0])
    expected = whole * fade if voice in ("hat", "pedal_hat", "open_hat") else whole
    assert np.abs(whole[CELL + FADE :]).max() > 0.01
    assert np.allclose(left_of("open_hat", layer_of(voice, pan=1)), expected, atol=1e-6)


def test_a_crash_chokes_a_crash_on_any_strip_and_a_ride_rings_on():
    assert not left_of("crash", layer_of("crash", pan=1))[CELL + FADE :].any()
    assert left_of("ride", layer_of("hat", pan=1))[CELL + FADE :].any()


def test_a_sample_chokes_and_is_choked_as_the_voice_whose_place_it_takes(tmp_path):
    soundfile.write(tone := tmp_path / "tone.wav", sine(900, 0.5, 1), RATE)
    left = left_of("open_hat", layer_of("hat", pan=1, sample=tone), sample=tone)
    assert np.abs(left[CELL - 100 : CELL]).max() > 0.001
    assert not left[CELL + FADE :].any()


@pytest.mark.parametrize("muted", [{"mute": True}, {"strips": (Strip(voice="hat", mute=True),)}])
def test_what_is_muted_chokes_nothing(muted):
    hats = Layer(**{"strips": (Strip(voice="hat"),)} | muted)
    assert np.array_equal(left_of("open_hat", hats), left_of("open_hat", layer_of("kick", pan=1)))


@pytest.mark.parametrize("way", [1, -1])
def test_a_closed_and_an_open_hat_in_one_cell_both_sound_whole(way):
    both = heard([FIRST, FIRST], [layer_of("open_hat", pan=-1), layer_of("hat", pan=1)][::way])
    for side, voice in enumerate(["open_hat", "hat"]):
        assert np.array_equal(both[:, side], heard([FIRST], [layer_of(voice, pan=-1)])[:, 0])


def test_solo_voices_add_up_to_the_dry_mix_chokes_and_all():
    layers = layer_of("open_hat", "hat", "open_hat"), layer_of("pedal_hat", "snare", velocity=60)

    def sound(solo):
        trees = [groove_and_fill() for _ in layers]
        return Offline(trees, layers=layers, dry=True, solo=solo, bias=0.5, bpm=240).seconds(6)

    stems = [sound(voice) for voice in {strip.voice for layer in layers for strip in layer.strips}]
    assert all(stem.any() for stem in stems)
    assert np.allclose(sum(stems), sound(None), atol=1e-6)
