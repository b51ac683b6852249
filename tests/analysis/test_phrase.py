import numpy as np
import pytest

from possibles.analysis.phrase import PHRASE, PHRASE_RATE, play_phrase, vet_voice
from possibles.analysis.pipeline import analyze_voice


def tone(seconds, rate=PHRASE_RATE):
    return np.sin(2 * np.pi * 1000 * np.arange(int(seconds * rate)) / rate)[None]


def pitches(samples):
    magnitudes = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), PHRASE_RATE))
    inner = magnitudes[1:-1]
    tops = (inner > magnitudes[:-2]) & (inner >= magnitudes[2:]) & (inner > inner.max() / 2)
    return list(np.flatnonzero(tops) + 1)


@pytest.mark.parametrize("rate", [22_050, 44_100, 96_000])
def test_the_notes_are_c4_c5_a_major_third_and_c3_at_any_rate(rate):
    (phrase,) = play_phrase(tone(3, rate), rate)
    assert len(phrase) / PHRASE_RATE == pytest.approx(5.05)
    spans = (PHRASE.held, PHRASE.high, PHRASE.chord, range(140_000, 170_000))
    assert [pitches(phrase[span]) for span in spans] == [[1000], [2000], [1000, 1260], [500]]


def test_c4_is_the_voice_as_it_is_and_rings_past_gate_off():
    table = np.concatenate([tone(1.9), 0.5 * tone(1.9)]).astype(np.float32)
    assert np.array_equal(play_phrase(table, PHRASE_RATE)[:, : table.shape[1]], table)


def test_the_next_note_chokes_a_long_one_shot_without_a_click():
    (phrase,) = play_phrase(np.ones((1, 10 * PHRASE_RATE)), PHRASE_RATE)
    assert phrase[PHRASE.high.start - 1] == phrase[-1] == 0
    assert np.abs(np.diff(phrase[: PHRASE.high.start])).max() < 0.005


def test_an_endless_full_scale_voice_passes_the_gate():
    assert vet_voice(tone(20), PHRASE_RATE).quarantine is None


def test_transposing_up_does_not_alias():
    table = np.sin(2 * np.pi * 15_000 * np.arange(PHRASE_RATE) / PHRASE_RATE)[None]
    assert np.abs(play_phrase(table, PHRASE_RATE)[0, PHRASE.high][1000:]).max() < 1e-3


@pytest.mark.parametrize(("fault", "reason"), [(np.nan, "non_finite"), (40, "overlevel")])
@pytest.mark.parametrize("gate", [vet_voice, analyze_voice])
def test_a_fault_beyond_the_reach_of_the_phrase_is_still_caught(gate, fault, reason):
    table = tone(4)
    table[0, -1] = fault
    assert gate(table, PHRASE_RATE).quarantine == reason


@pytest.mark.parametrize("gate", [vet_voice, analyze_voice])
def test_an_empty_voice_is_silent(gate):
    assert gate(np.zeros((2, 0)), 48_000).quarantine == "silent"
