import numpy as np
import pyloudnorm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.analysis.loudness import integrated_lufs, k_weighting, normalising_gain
from possibles.analysis.meter import Meter

RATE = 48_000


def sine(*parts, hz=1000):
    """Parts are (seconds, peak dBFS)."""
    levels = np.concatenate([np.full(round(s * RATE), 10 ** (db / 20)) for s, db in parts])
    return levels * np.sin(2 * np.pi * hz * np.arange(len(levels)) / RATE)


def swelling_noise(rate, seconds=3, channels=2):
    noise = np.random.default_rng(1).standard_normal((channels, seconds * rate))
    t = np.arange(seconds * rate) / rate
    return (0.1 * noise + 0.2 * np.sin(2 * np.pi * 45 * t)) * np.sin(2 * t) ** 8


def test_the_filter_has_the_published_coefficients_at_48_khz():
    published = [
        [[1.53512485958697, -2.69169618940638, 1.19839281085285],
         [1, -1.69065929318241, 0.73248077421585]],
        [[1, -2, 1], [1, -1.99004745483398, 0.99007225036621]],
    ]  # fmt: skip
    np.testing.assert_allclose(k_weighting(48_000), published, rtol=0, atol=1e-12)


def test_a_full_scale_997_hz_sine_on_one_channel_reads_minus_3_01():
    assert integrated_lufs(sine((5, 0), hz=997), RATE) == pytest.approx(-3.01, abs=0.005)


@pytest.mark.parametrize(
    ("parts", "lufs"),
    [
        ([(20, -23)], -23),
        ([(20, -33)], -33),
        ([(10, -36), (60, -23), (10, -36)], -23),
        ([(10, -72), (10, -36), (60, -23), (10, -36), (10, -72)], -23),
        ([(20, -26), (20.1, -20), (20, -26)], -23),
    ],
)
def test_the_stereo_cases_of_ebu_tech_3341_hold(parts, lufs):
    assert integrated_lufs(np.stack([sine(*parts)] * 2), RATE) == pytest.approx(lufs, abs=0.1)


@pytest.mark.parametrize("rate", [22_050, 32_000, 44_100, 48_000, 88_200, 96_000, 192_000])
@pytest.mark.parametrize("channels", [1, 2, 5])
def test_loudness_agrees_with_pyloudnorm(rate, channels):
    samples = swelling_noise(rate, channels=channels)
    expected = pyloudnorm.Meter(rate, filter_class="DeMan").integrated_loudness(samples.T)
    assert integrated_lufs(samples, rate) == pytest.approx(expected, abs=0.01)


def test_the_lfe_channel_does_not_count():
    five = swelling_noise(RATE, channels=5)
    six = np.insert(five, 3, sine((3, 0), hz=80), axis=0)
    assert integrated_lufs(six, RATE) == pytest.approx(integrated_lufs(five, RATE))


@pytest.mark.parametrize("samples", [np.zeros(0), sine((1, -68)), np.r_[sine((1, 0)), np.nan]])
def test_what_is_under_the_gate_or_broken_has_no_loudness(samples):
    assert integrated_lufs(samples, RATE) is None


def test_a_sound_shorter_than_a_block_is_measured_as_if_padded():
    assert integrated_lufs(sine((0.2, 0), hz=997), RATE) == pytest.approx(-6.02, abs=0.02)


@pytest.mark.parametrize(
    ("lufs", "peak", "gain_db", "reduction_db"),
    [
        (-10, 1, -8, 0),
        (-60, 0.001, 30, 0),
        (-44, 0.1, 20, 6),
        (-60, 0.1, 20, 10),
        (-18, 10, -20, 20),
    ],
)
def test_loudness_is_a_target_and_the_peak_a_limit(lufs, peak, gain_db, reduction_db):
    gain = normalising_gain(lufs, peak)
    assert (gain.gain_db, gain.peak_reduction_db) == pytest.approx((gain_db, reduction_db))


@given(st.lists(st.integers(0, 24_000), max_size=12))
def test_the_meter_reads_the_same_however_the_signal_is_cut(cuts):
    samples, meter = swelling_noise(8000), Meter(8000)
    for block in np.split(samples, sorted(cuts), axis=1):
        meter.feed(block)
    reading = meter.read()
    assert reading.peak == np.abs(samples).max()
    assert reading.integrated_lufs == pytest.approx(integrated_lufs(samples, 8000), abs=1e-9)
    assert integrated_lufs(samples * reading.gain.factor, 8000) == pytest.approx(-18, abs=0.001)


def test_the_export_gain_keeps_the_louder_channel_under_minus_1_dbtp():
    samples, meter = np.stack([sine((2, -40))] * 2), Meter(RATE)
    samples[0, 999] = 0.5
    meter.feed(samples)
    gain = meter.read().gain
    assert np.abs(samples * gain.factor).max() == pytest.approx(10 ** (-1 / 20), abs=1e-4)
    assert gain.peak_reduction_db > 10


@pytest.mark.parametrize(
    ("db", "voices", "reason"), [(-72, 1, "silent"), (9, 1, "overlevel"), (9, 2, None)]
)
def test_the_meter_gives_a_gain_only_to_what_passes(db, voices, reason):
    meter = Meter(RATE, voices)
    assert meter.read().quarantine == "silent"
    meter.feed(sine((1, db)))
    reading = meter.read()
    assert (reading.quarantine, reading.gain is None) == (reason, bool(reason))
