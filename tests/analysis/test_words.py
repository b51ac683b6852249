import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.analysis.phrase import PHRASE
from possibles.analysis.pipeline import analyze, analyze_voice
from possibles.analysis.report import Descriptors, Report
from possibles.analysis.words import AXES, bars, character
from support.probes import RATE, noise, probe

T = np.arange(8 * RATE) / RATE
KICK = (np.sin(2 * np.pi * 55 * T) * np.exp(-T / 0.06))[: RATE // 2]
CRASH = (0.5 * noise(len(T)) * np.exp(-T / 0.6))[: 3 * RATE]


def words(report):
    return {bar.name: bar.word for bar in bars(report)}


@pytest.mark.parametrize("analyse", [analyze, analyze_voice])
def test_a_kick_and_a_crash_are_named_as_a_drummer_would(analyse):
    assert character(analyse(KICK, RATE)) == "dark, tonal, short"
    assert character(analyse(CRASH, RATE)) == "bright, noisy, long"
    assert words(analyse(KICK, RATE))["bass_fraction"] == "bass-heavy"


@pytest.mark.parametrize(("hz", "word"), [(0, "steady"), (4, "pulsing"), (12, "fluttering")])
def test_a_long_sound_is_named_by_its_motion(hz, word):
    sound = 0.3 * noise(len(T)) * (1.1 + np.cos(2 * np.pi * hz * T))
    assert character(analyze(sound, RATE)).endswith(word)


def test_a_swell_has_a_slow_attack_and_a_pluck_a_sharp_one():
    assert words(analyze(probe("swell"), RATE, PHRASE))["attack_s"] == "slow attack"
    assert words(analyze(probe("pluck"), RATE, PHRASE))["attack_s"] == "sharp attack"


def test_what_was_not_measured_has_no_evidence_and_no_bar():
    def absent(report):
        assert all((bar.position is None) == (bar.word == "no evidence") for bar in bars(report))
        return [bar.name for bar in bars(report) if bar.position is None]

    assert absent(analyze_voice(CRASH, RATE)) == []
    assert absent(analyze(CRASH, RATE)) == ["high_ratio", "chord_flatness_delta"]
    assert absent(analyze(KICK, RATE))[2:] == ["motion_slow", "motion_mid", "motion_fast"]


def test_a_quarantined_report_has_a_reason_and_no_bars():
    report = Report("f1", "overlevel")
    assert (character(report), bars(report)) == ("far too loud", [])


@given(st.floats(-99, 99), st.floats(-99, 99))
def test_every_descriptor_has_a_bar_that_rises_from_0_to_1(one, other):
    assert tuple(AXES) == Descriptors._fields
    for axis in AXES.values():
        assert 0 <= axis.position(min(one, other)) <= axis.position(max(one, other)) <= 1
