"""The clock's filter, against grids that the test knows."""

import numpy as np
import pytest

from possibles.engine.inputs.clock_fit import ClockFit

AHEAD = 3  # clocks: about one latency


def grid(*stretches):
    """The true time of each clock, for tempos and their numbers of beats."""
    return 1000 + np.cumsum([2.5 / bpm for bpm, beats in stretches for _ in range(24 * beats)])


def errors_ms(true_s, stamps_s):
    """Of each clock's time, as it was foretold a latency earlier."""
    fit, foretold = ClockFit(96), []
    for stamp_s in stamps_s:
        fit.add(stamp_s)
        fit.fit()
        foretold.append(fit.time_s + AHEAD * fit.period_s)
    return np.abs(np.array(foretold[:-AHEAD]) - true_s[AHEAD:]) * 1e3


def jittered(true_s, seed):
    return true_s + np.random.default_rng(seed).uniform(-0.002, 0.002, len(true_s))


@pytest.mark.parametrize("bpm", [40, 120, 240])
def test_two_ms_of_jitter_leave_less_than_one_after_a_bar(bpm):
    true_s = grid((bpm, 64))
    assert np.mean(errors_ms(true_s, jittered(true_s, bpm))[96:] < 1) >= 0.99


@pytest.mark.parametrize(("before", "after"), [(120, 140), (120, 100), (60, 40), (220, 240)])
def test_a_jump_of_20_bpm_is_followed_within_3_ms_in_a_bar(before, after):
    true_s = grid((before, 16), (after, 12))
    assert errors_ms(true_s, jittered(true_s, after))[20 * 24 - AHEAD :].max() < 3


def test_a_slow_change_of_tempo_is_followed_all_the_way():
    true_s = grid((120, 8), *[(120 + n / 4, 1) for n in range(40)])
    assert errors_ms(true_s, jittered(true_s, 1))[96:].max() < 6


def test_clocks_that_were_held_up_move_nothing():
    true_s = grid((120, 32))
    stamps_s = jittered(true_s, 2)
    for at in range(150, 700, 70):
        stamps_s[at : at + 2] = true_s[at] + 0.035
    assert errors_ms(true_s, stamps_s)[96:].max() < 1


def test_a_clock_that_is_rounded_to_a_large_buffer_is_smoothed():
    true_s, buffer_s = grid((120, 48)), 512 / 48_000
    stamps_s = np.round(true_s / buffer_s) * buffer_s  # 5.3 ms either way
    assert errors_ms(true_s, stamps_s)[192:].max() < 1.5


@pytest.mark.parametrize(("bpm", "rate"), [(117, 48_000), (116, 48_000), (107.5, 44_100)])
def test_a_buffer_that_has_no_clock_in_it_has_lost_none(bpm, rate):
    fit, buffer_s = ClockFit(bpm), 1024 / rate
    for stamp_s in np.ceil(grid((bpm, 64)) / buffer_s) * buffer_s:
        assert not fit.add(stamp_s)
        fit.fit()


def test_a_flood_of_clocks_is_no_tempo():
    fit = ClockFit(96)
    for n in range(1000):
        fit.add(1000 + n / 10_000)
    assert (fit.fit(), fit.bpm) == (False, pytest.approx(96))
