from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st

from possibles.analysis.kinds import heard_kind
from possibles.analysis.likeness import rank
from possibles.analysis.naming import named_kinds, sample_kind
from possibles.analysis.pipeline import analyze, analyze_file, analyze_voice, analyze_voice_file
from possibles.analysis.timbre import hear
from possibles.analysis.words import character
from possibles.dsp.voices import VOICES, print_voice
from possibles.engine.kit.sample import Order, Sample, arrange

RATE = 44_100


def voice(name):
    return print_voice(name, RATE)[0, 0].astype(float)


def ping(hz, decay_s, rate=RATE):
    t = np.arange(int(8 * decay_s * rate)) / rate
    return 0.5 * np.sin(2 * np.pi * hz * t) * np.exp(-t / decay_s)


def dithered(sound):
    padded = np.pad(sound, (RATE // 10, 3 * RATE))
    return (
        np.round(padded * 2**15 + np.random.default_rng(0).triangular(-1, 0, 1, len(padded)))
        / 2**15
    )


CHANGES = {  # a file's name, its samples and their rate
    "dither.wav": lambda x: (dithered(x), RATE),
    "quiet.wav": lambda x: (x / 20, RATE),
    "offset.wav": lambda x: (np.pad(x, (0, RATE)) + 0.002, RATE),
    "coded.mp3": lambda x: (np.pad(x, 2000), RATE),
    "slow.wav": lambda x: (soxr.resample(np.pad(x, 200), RATE, 22_050), 22_050),
    "fast.wav": lambda x: (soxr.resample(np.pad(x, 200), RATE, 192_000), 192_000),
}


@pytest.mark.parametrize("analyse", [analyze_file, analyze_voice_file])
@pytest.mark.parametrize("name", ["kick", "snare", "hat", "ride", "low_tom", "clave"])
def test_what_is_heard_does_not_depend_on_how_a_file_was_saved(tmp_path, analyse, name):
    clean = analyze_voice(voice(name), RATE)
    for file, change in CHANGES.items():
        soundfile.write(tmp_path / file, *change(voice(name)), None if "mp3" in file else "FLOAT")
        found = analyse(tmp_path / file)
        pitches = [report.timbre.pitch_hz or 0 for report in (found, clean)]
        assert character(found) == character(clean), file
        assert heard_kind(found.timbre) == heard_kind(clean.timbre), file
        assert pitches[0] == pytest.approx(pitches[1], rel=0.02), file
        assert found.length_s == pytest.approx(clean.length_s, rel=0.05), file
        assert rank(clean, [found])[0].score > -0.25, file


@pytest.mark.parametrize("rate", [22_050, 48_000, 192_000])
def test_white_noise_is_bright_and_has_no_pitch_at_any_rate(rate):
    noise = np.random.default_rng(0).uniform(-1, 1, rate) * np.exp(-np.arange(rate) / rate / 0.05)
    report = analyze(noise, rate)
    assert (character(report), report.timbre.pitch_hz) == ("bright, noisy, short", None)


@given(st.floats(50, 8000), st.floats(0.05, 0.4), st.sampled_from([22_050, 44_100, 96_000]))
def test_a_decaying_sine_has_its_pitch_and_its_time_to_fall_30_db(hz, decay_s, rate):
    timbre = hear(ping(hz, decay_s, rate), rate)
    assert timbre.pitch_hz == pytest.approx(hz, rel=0.01)
    assert timbre.length_s == pytest.approx(decay_s * np.log(10**1.5), abs=0.023)  # a window


def test_a_long_file_that_starts_quietly_is_heard_where_it_is_loud():
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 4 * RATE)
    report = analyze(np.r_[0.02 * np.sin(np.arange(9 * RATE) / 100), noise], RATE)
    assert character(report).startswith("bright, noisy") and report.length_s > 12.9


@pytest.mark.parametrize("rate", [22_050, 44_100, 48_000])
@pytest.mark.parametrize("name", VOICES)
def test_each_built_in_voice_is_heard_as_its_own_kind(name, rate):
    kinds = {heard_kind(hear(table[0], rate)) for table in print_voice(name, rate)}
    assert kinds == {VOICES[name].kind}


@pytest.mark.parametrize(
    ("path", "kinds"),
    [
        ("BD0025.WAV", "kick"),
        ("808_Kick_Long.flac", "kick"),
        ("PearlSnareRimshot-Hard.wav", "snare"),
        ("VP Hat Cl.flac", "hat"),
        ("OHH_01.wav", "hat"),
        ("drum_cymbal_closed.flac", "hat"),
        ("24Ride-1.wav", "cymbal"),
        ("floortom_02.flac", "tom"),
        ("SideStick.wav", "percussion"),
        ("kick loop 120.wav", "other"),
        ("Snares/Acoustic/01.wav", "snare"),
        ("Kicks/clap 2.wav", "clap"),
        ("Claps & Snares/01.wav", "snare clap"),
        ("Kick Masters/One Shots/Misc/01.wav", ""),
        ("custom/that stomp override.wav", ""),
        ("/home/tom/samples/01.wav", ""),
    ],
)
def test_a_name_or_the_nearest_folder_says_the_kind(path, kinds):
    assert named_kinds(Path(path)) == kinds.split()


def test_sound_decides_only_what_names_leave_open():
    clap = hear(voice("clap"), RATE)
    paths = ("01.wav", "Claps & Snares/01.wav", "snare.wav")
    assert [sample_kind(Path(path), clap) for path in paths] == ["clap", "clap", "snare"]


def test_each_built_in_voices_list_starts_with_its_own_kind():
    own = [Sample(name, analyze_voice(voice(name), RATE)) for name in VOICES]
    files = [Sample(f"/pack/{k}.wav", sample.report) for k, sample in enumerate(own)]
    for like in own:
        listed = [sample.kind for sample in arrange(files, Order.LIKENESS, like.source, like)[0]]
        count = sum(sample.kind == like.kind for sample in own)
        assert listed[:count] == [like.kind] * count


def test_a_run_of_hits_is_no_kind_of_drum():
    stem, hit = np.zeros(6 * 44_100, np.float32), print_voice("snare", 44_100)[0][0]
    for start in range(0, 5 * 44_100, 44_100):
        stem[start : start + len(hit)] += hit
    timbre = hear(stem, 44_100)
    assert 2 < timbre.middle_s < 2.1  # in the third of five
    assert heard_kind(timbre) == "other"
