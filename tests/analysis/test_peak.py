import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st

from possibles.analysis.peak import TruePeak
from possibles.analysis.pipeline import analyze, analyze_file
from possibles.engine.render.rendering import render_audio
from possibles.engine.score import default_score

RATE = 48_000


def dbtp(*blocks):
    peak = TruePeak()
    for block in blocks:
        peak.feed(np.atleast_2d(block))
    return 20 * np.log10(peak.read())


def faded(wave, frames):
    ramp = np.minimum(1, np.arange(len(wave)) / frames)
    return wave * ramp * ramp[::-1]


@pytest.mark.parametrize(
    ("period", "degrees", "level", "expected"),
    [(4, 0, 0.5, -6), (4, 45, 0.5, -6), (6, 60, 0.5, -6), (8, 67.5, 0.5, -6), (4, 45, 1.41, 3)],
)
def test_ebu_tech_3341_cases_15_to_19(period, degrees, level, expected):
    tone = faded(level * np.sin(2 * np.pi * np.arange(RATE) / period + np.radians(degrees)), 480)
    found = analyze(np.stack([tone, tone]), RATE).true_peak_dbtp
    assert expected - 0.4 <= found <= expected + 0.2


@pytest.mark.parametrize("offset", range(4))
def test_ebu_tech_3341_cases_20_to_23(offset):
    """One cycle at a quarter of the rate inside a tone at a sixth, made at four times the rate."""
    tone = 0.5 * np.sin(2 * np.pi * np.arange(24 * 400) / 24)
    fast = faded(np.r_[tone, np.sin(2 * np.pi * np.arange(16) / 16), tone], 4 * 480)
    assert -0.4 <= dbtp(soxr.resample(fast[offset:], 4 * RATE, RATE)) <= 0.2


@given(st.integers(0, 999), st.lists(st.integers(0, 2000), max_size=6))
def test_any_cuts_read_as_a_plain_convolution_does(seed, cuts):
    rng = np.random.default_rng(seed)
    sound = rng.uniform(-1, 1, (2, 2000)) * np.repeat(rng.random(20), 100)
    stuffed = np.kron(sound, [1, 0, 0, 0])
    taps = np.sinc(np.arange(-24, 25) / 4) * np.hanning(49)  # libebur128's filter
    expected = max(abs(np.convolve(channel, taps)).max() for channel in stuffed)
    found = dbtp(*np.split(sound, sorted(cuts), axis=1))
    assert found == pytest.approx(20 * np.log10(expected), abs=1e-4)


@pytest.mark.parametrize("loop", [False, True])
def test_a_render_and_its_stems_are_held_to_minus_1_dbtp(tmp_path, loop):
    path = tmp_path / "a.wav"
    rendered = render_audio(default_score(), path, bars=4, seed=7, loop=loop, stems=True)
    assert analyze_file(path).true_peak_dbtp == pytest.approx(-1, abs=0.001)
    assert all(dbtp(soundfile.read(each)[0].T) <= -1 for each in (path, *rendered.stems))
