import numpy as np
import pytest

from possibles.analysis.likeness import LikenessError, rank
from possibles.analysis.pipeline import analyze, analyze_voice
from possibles.analysis.report import Report
from support.probes import RATE, noise

SILENT = Report("p2", "silent", "there are no samples")


def sound(hz=55, decay_s=0.1, analyse=analyze_voice):
    t = np.arange(RATE) / RATE
    return analyse(np.sin(2 * np.pi * hz * t) * np.exp(-t / decay_s), RATE)


def test_a_kick_is_most_like_itself_then_a_kick_and_least_like_the_quarantined():
    t = np.arange(RATE) / RATE
    kick, other_kick, bell, hiss = (
        analyze_voice(wave * np.exp(-t / 0.1), RATE)
        for wave in (np.sin(350 * t), np.sin(420 * t), np.sin(5000 * t), noise(RATE))
    )
    matches = rank(kick, [SILENT, hiss, other_kick, bell, kick])
    assert [match.candidate for match in matches] == [4, 2, 3, 1, 0]
    assert (matches[0].score, matches[-1].score) == (0, -50)


def test_a_score_depends_on_the_two_sounds_alone():
    low, high = sound(55), sound(300)
    [(_, alone)] = rank(low, [high])
    assert alone == rank(high, [low])[0].score == rank(low, [sound(5000), high])[0].score < 0


def test_the_nearer_pitch_and_the_nearer_decay_come_first():
    assert [k for k, _ in rank(sound(200), [sound(900), sound(220), sound(400)])] == [1, 2, 0]
    decays = [sound(decay_s=s) for s in (0.01, 0.08, 0.04)]
    assert [k for k, _ in rank(sound(), decays)] == [1, 2, 0]


def test_a_file_is_like_itself_on_the_phrase():
    assert rank(sound(), [sound(analyse=analyze)])[0].score == pytest.approx(0, abs=0.02)


def test_a_quarantined_target_is_refused_and_no_candidates_is_no_error():
    with pytest.raises(LikenessError, match="there are no samples"):
        rank(SILENT, [sound()])
    assert rank(sound(), []) == []
