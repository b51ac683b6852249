import numpy as np
import pytest

from possibles.analysis.likeness import LikenessError, rank
from possibles.analysis.pipeline import analyze_voice
from possibles.analysis.report import Descriptors, Report
from support.probes import RATE, noise

SILENT = Report("p2", "silent", "there are no samples")


def sound(tag="p2", **values):
    return Report(tag, descriptors=Descriptors(*[0.0] * 18)._replace(**values))


def test_a_kick_is_most_like_itself_then_a_kick_and_least_like_the_quarantined():
    t = np.arange(RATE) / RATE
    kick, other_kick, bell, hiss = (
        analyze_voice(wave * np.exp(-t / 0.1), RATE)
        for wave in (np.sin(350 * t), np.sin(420 * t), np.sin(5000 * t), noise(RATE))
    )
    matches = rank(kick, [SILENT, hiss, other_kick, bell, kick])
    assert [match.candidate for match in matches] == [4, 2, 3, 1, 0]
    assert (matches[0].score, matches[-1].score) == (0, -50)


def test_distance_is_in_standard_deviations_whatever_the_unit():
    assert rank(sound(), [sound(crest=3)]) == rank(sound(), [sound(rms_mean=0.1)]) == [(0, -2)]


def test_the_brightness_cluster_counts_once():
    brighter = sound(centroid_mean=0.2, rolloff_mean=0.2, zcr_mean=0.2)
    assert rank(sound(), [brighter])[0].score == pytest.approx(-2)


def test_rounding_error_is_not_a_difference():
    assert rank(sound(), [sound(chord_flatness_delta=1e-9)])[0].score == pytest.approx(0, abs=1e-5)


def test_even_the_farthest_vetted_sounds_stay_in_order_above_the_quarantined():
    far, farther = (Report("p2", descriptors=Descriptors(*[value] * 18)) for value in (8, 9))
    matches = rank(sound(), [SILENT, farther, far, *[sound()] * 2000])
    assert matches[-3:] == [(2, -49), (1, -49), (0, -50)]


def test_values_with_different_tags_are_never_compared():
    with pytest.raises(LikenessError, match=":f1 descriptors cannot be compared with :p2"):
        rank(sound(), [sound(), sound("f1")])


def test_a_quarantined_target_is_refused_and_no_candidates_is_no_error():
    with pytest.raises(LikenessError, match="there are no samples"):
        rank(SILENT, [sound()])
    assert rank(sound(), []) == []
