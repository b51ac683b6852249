import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.dsp.layout import DELAY_FRAMES, QUANTUM
from support.rack import DEFAULT, Rig
from support.signals import RATE, steady, white

CRASH = 3


@pytest.mark.parametrize("layered", [False, True])
@given(st.integers(0, 3 * QUANTUM), st.integers(1, 3 * QUANTUM), st.integers(0, 15), st.booleans())
def test_a_table_comes_out_whole_on_its_frame_after_the_delay(layered, start, frames, voice, dry):
    padded = white(0.5, 0.02).astype(np.float32)  # a read past either end would be heard
    table = padded[100 : 100 + frames]
    out = Rig(pan=-1, dry=dry, layered=layered).play(0.02, [(start, voice, table)])
    expected = np.zeros_like(out)
    expected[0, start + DELAY_FRAMES :][:frames] = table
    assert np.array_equal(out, expected)


def test_dry_skips_the_whole_chain_and_its_ceiling():
    table = white(3, 0.1).astype(np.float32)
    out = Rig(pan=-1, master=0.3, drive=1, glue=1, reverb=1, dry=1).play(0.2, [(0, 0, table)])
    assert np.array_equal(out[0, DELAY_FRAMES:][: len(table)], table)
    assert not out[0, DELAY_FRAMES + len(table) :].any()


@pytest.mark.parametrize("pan", [-1, -0.5, 0, 0.3, 1])
def test_pan_is_equal_power(pan):
    out = Rig(pan=pan, gain=1.5).play(0.01, [(0, 1, steady(0.5, 1))])
    angle = (pan + 1) * np.pi / 4
    assert out[:, -1] == pytest.approx([0.75 * np.cos(angle), 0.75 * np.sin(angle)], abs=1e-6)


def test_each_strip_has_its_own_fader():
    gains = [0.1, 0, 0.7, 1.5]
    heard = [
        Rig(pan=-1, gain=gains).play(0.01, [(0, voice, steady(0.5, 1))])[0, -1]
        for voice in range(4)
    ]
    assert heard == pytest.approx(np.multiply(gains, 0.5))


@pytest.mark.parametrize("layered", [False, True])
def test_a_stereo_table_stays_stereo(layered):
    table = np.array([white(0.5, 0.01, seed=1), white(0.5, 0.01, seed=2)])
    out = Rig(layered=layered).play(0.02, [(0, 0, table)])
    assert out[:, DELAY_FRAMES:][:, :480] == pytest.approx(table * np.sqrt(0.5), abs=1e-6)


def test_two_equal_channels_sound_exactly_like_one():
    mono = white(0.8, 0.1)
    outs = [Rig(**DEFAULT | {"pan": 0.4}).play(0.2, [(9, 2, t)]) for t in (mono, [mono, mono])]
    assert np.array_equal(*outs)


@pytest.mark.parametrize("rate", [8000, 44_100, 192_000])
def test_a_crash_fades_the_one_before_over_3_ms_from_its_own_frame(rate):
    hits = [(0, CRASH, steady(0.5, 1, rate)), (301, CRASH, steady(0, 1, rate))]
    out = Rig(rate, pan=-1).play(0.1, hits)[0, DELAY_FRAMES:]
    expected = np.interp(np.arange(len(out)), [301, 301 + round(0.003 * rate)], [0.5, 0])
    assert out == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("voice", range(CRASH))
def test_the_other_voices_overlap(voice):
    hits = [(100 * n, voice, steady(0.1, 1)) for n in range(5)]
    assert Rig(pan=-1).play(0.1, hits)[0, -1] == pytest.approx(0.5)


def test_past_24_hits_the_oldest_fades_out():
    table = 0.01 * np.minimum(1, np.arange(10 * RATE, dtype=np.float32) / 480)
    hits = [(round(n * 0.062 * RATE), 0, table) for n in range(100)]
    out = Rig(pan=-1).play(6.5, hits)[0]
    assert out[-1] == pytest.approx(0.24, abs=1e-5)
    assert abs(np.diff(out)).max() < 1.1 * 0.01 / 480


def test_a_flood_of_strikes_stays_within_the_strip():
    hits = [(0, 0, steady(0.001, 1))] * 500 + [(0, 1, steady(0.5, 1))]
    assert Rig(pan=-1).play(0.1, hits)[0, -1] == pytest.approx(0.524, abs=1e-5)


@pytest.mark.parametrize("rate", [8000, 44_100, 48_000, 192_000])
def test_a_fader_moves_in_a_straight_line_over_8_ms(rate):
    rig = Rig(rate, pan=-1)
    rig.play(0.1, [(0, 0, steady(0.5, 1, rate))])
    out = rig.set(gain=0).play(0.1)[0, DELAY_FRAMES:]
    frames = np.argmax(out == 0) + 1
    assert frames == pytest.approx(0.008 * rate, abs=QUANTUM / 2)
    assert out[:frames] == pytest.approx(0.5 - 0.5 * np.arange(1, frames + 1) / frames, abs=1e-6)
    assert not out[frames:].any()
