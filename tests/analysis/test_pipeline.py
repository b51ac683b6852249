"""probes.json holds the answers of Auracle's Rust implementation, an independent one."""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from possibles.analysis import motion
from possibles.analysis.blocks import AudioError
from possibles.analysis.phrase import PHRASE
from possibles.analysis.pipeline import analyze, analyze_blocks, analyze_voice
from possibles.analysis.report import SPECTRUM_EDGES_HZ
from possibles.analysis.stimulus import Stimulus
from support import probes
from support.probes import RATE, noise

ANSWERS = json.loads(Path(__file__).with_name("probes.json").read_text())
FLOOR = 0.5 * math.log2(1e-4)
probe = cache(probes.probe)


def tone(hz, seconds=3.0):
    return 0.3 * np.sin(2 * np.pi * hz * np.arange(int(seconds * RATE)) / RATE)


@pytest.mark.parametrize("stimulus", [PHRASE, None], ids=["p2", "f1"])
@pytest.mark.parametrize("name", ANSWERS)
def test_each_probe_gets_its_recorded_answers(name, stimulus):
    report = analyze(probe(name), RATE, stimulus)
    found, answers = report.as_json(), ANSWERS[name]["p2" if stimulus else "f1"]
    assert found["vet"] == pytest.approx(answers["vet"], rel=1e-5)
    loudness = {"integrated_lufs": answers["loudness"]["lufs_before"], **answers["loudness"]}
    assert found["loudness"] == pytest.approx(loudness, abs=0.01)
    tagged = {f"{key}:{report.tag}": value for key, value in answers["descriptors"].items()}
    assert list(found["descriptors"]) == list(tagged)
    assert found["descriptors"] == pytest.approx(tagged, abs=0.001)


def test_a_steady_tone_reads_the_motion_floor():
    assert analyze(tone(2000), RATE).descriptors[-3:] == pytest.approx([FLOOR] * 3, abs=0.001)


@pytest.mark.parametrize(("hz", "band"), [(0.55, 0), (2.7, 1), (13, 2)])
def test_motion_lands_in_the_band_of_its_rate(hz, band):
    assert np.argmax(analyze(probe(f"sweep_{hz}hz"), RATE, PHRASE).descriptors[-3:]) == band


@settings(max_examples=12)
@given(st.floats(-20, 6), st.sampled_from(["static", "pluck", "hiss"]))
def test_loudness_leaks_into_no_descriptor(gain_db, name):
    turned = analyze(probe(name) * 10 ** (gain_db / 20), RATE, PHRASE)
    original = analyze(probe(name), RATE, PHRASE)
    assert turned.descriptors == pytest.approx(original.descriptors, abs=1e-4)


@settings(max_examples=25)
@given(st.lists(st.integers(0, 230_000), max_size=20), st.sampled_from([PHRASE, None]))
def test_a_report_does_not_depend_on_how_the_signal_is_cut(cuts, stimulus):
    samples = np.pad(np.stack([probe("pluck"), probe("swell")]), ((0, 0), (777, 0)))
    samples[:, 30_000:40_000] = 0
    whole = analyze(samples, RATE, stimulus)
    blocks = np.split(samples, sorted(cuts), axis=1)
    cut = analyze_blocks(lambda: blocks, RATE, stimulus)
    for key in ("vet", "loudness", "descriptors"):
        assert cut.as_json()[key] == pytest.approx(whole.as_json()[key], abs=1e-5)
    assert cut.spectrum_db == pytest.approx(whole.spectrum_db, abs=1e-5)
    assert cut.length_s == pytest.approx(whole.length_s, abs=1e-5)


def test_a_source_may_reuse_one_small_buffer():
    samples, buffer = probe("sweep_2.7hz")[:64_000], np.empty((1, 64))

    def source():
        for block in samples.reshape(-1, 64):
            buffer[:] = block
            yield buffer

    stimulus = Stimulus("w1", held=range(60_000), attack=range(500, 9000), voices=4)
    report = analyze_blocks(source, RATE, stimulus)
    assert report.descriptors == pytest.approx(
        analyze(samples, RATE, stimulus).descriptors, abs=1e-5
    )
    assert report.as_json()["descriptors"]["high_ratio:w1"] == 0


def test_a_source_that_cannot_be_read_again_is_an_error():
    once = iter([tone(440)])
    with pytest.raises(AudioError, match="changed"):
        analyze_blocks(lambda: once, RATE)


def test_progress_rises_to_one():
    shares, samples = [], tone(440, 5)
    analyze_blocks(lambda: [samples], RATE, progress=shares.append, frames=len(samples))
    assert shares == sorted(shares)
    assert shares[0] < 0.2 and shares[-1] == 1


def test_stereo_meters_3_lu_above_its_mean_and_is_described_as_its_mean():
    mono, stereo = analyze(probe("pluck"), RATE), analyze(np.stack([probe("pluck")] * 2), RATE)
    assert stereo.descriptors == mono.descriptors
    above = stereo.loudness.integrated_lufs - stereo.loudness.lufs_before
    assert above == pytest.approx(10 * math.log10(2))


def test_out_of_phase_audio_is_explained():
    cancelled = analyze(np.stack([tone(440), -tone(440)]), RATE)
    assert (cancelled.quarantine, "out of phase" in cancelled.detail) == ("silent", True)
    nearly = analyze(np.stack([tone(440), -0.9 * tone(440)]), RATE)
    assert (nearly.quarantine, "nearly cancel" in nearly.detail) == (None, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (np.zeros(0), "silent"),
        (np.zeros(9000), "silent"),
        (tone(440) / 1000, "silent"),  # over the RMS floor but under the loudness gate
        (np.r_[tone(440), np.nan], "non_finite"),
        (np.stack([np.r_[np.inf, tone(440)]] * 2), "non_finite"),
        (1e300 * tone(440), "overlevel"),
        (np.full((2, RATE), 3e38, np.float32), "overlevel"),
        (0.5 + tone(440), "dc_dominated"),
    ],
)
def test_a_quarantine_is_a_result_with_valid_json(samples, reason):
    found = json.loads(json.dumps(analyze(samples, RATE).as_json(), allow_nan=False))
    assert found["quarantine"] == reason
    assert found["detail"] and found["vet"]
    assert found["loudness"] is found["descriptors"] is None


@pytest.mark.filterwarnings("error")
@given(st.integers(1, 60_000), st.integers(0, 60_000), st.sampled_from([4000, 11_025, 192_000]))
def test_any_burst_at_any_rate_is_described_or_silent(length, delay, rate):
    samples = np.pad(noise(length), (delay, 0))
    for report in (analyze(samples, rate), analyze_voice(samples[None], rate)):
        assert report.quarantine == "silent" or np.isfinite(report.descriptors).all()


def test_a_non_finite_coordinate_is_named(monkeypatch):
    monkeypatch.setattr(motion, "motion_bands", lambda *_: [0.0, math.nan, 0.0])
    report = analyze(tone(440), RATE)
    assert (report.quarantine, report.descriptors) == ("non_finite_feature", None)
    assert "motion_mid:f1" in report.detail


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        (tone(440), 0, "sample rate"),
        (np.zeros((RATE, 2)), RATE, "channels"),
        (np.zeros(9, np.int16), RATE, "floats"),
        (np.broadcast_to(0.0, 3 * 3600 * RATE), RATE, "longer than 2 hours"),
    ],
)
def test_a_buffer_past_a_limit_is_refused_with_the_cause(samples, rate, cause):
    with pytest.raises(AudioError, match=cause):
        analyze(samples, rate)


def test_the_spectrum_puts_a_tone_in_its_band_at_its_normalised_power():
    report = analyze(tone(1150), RATE)
    band = np.argmax(report.spectrum_db)
    assert SPECTRUM_EDGES_HZ[band] < 1150 < SPECTRUM_EDGES_HZ[band + 1]
    power_db = 20 * math.log10(0.3 / 2**0.5) + report.loudness.gain_db
    assert report.spectrum_db[band] == pytest.approx(power_db, abs=0.05)


def test_length_is_the_time_to_fall_30_db_whatever_silence_surrounds_it():
    fading = tone(1000, 2) * 10 ** (-np.arange(2 * RATE) / RATE * 60 / 20)
    assert analyze(np.pad(fading, RATE), RATE).length_s == pytest.approx(0.5, abs=0.05)


def test_json_has_the_public_keys():
    described = analyze(probe("hiss"), RATE)
    assert list(described.as_json()) == [
        "quarantine",
        "kind",
        "pitch_hz",
        "length_s",
        "vet",
        "loudness",
        "descriptors",
        "true_peak_dbtp",
    ]
