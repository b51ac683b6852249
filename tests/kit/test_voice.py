"""A file fitted to the place of a built-in voice."""

import os
import re
import subprocess
import sys

import numpy as np
import pyloudnorm
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from possibles.analysis.audio import OneShot
from possibles.analysis.phrase import PHRASE
from possibles.analysis.pipeline import analyze_voice, analyze_voice_file, gate_voice
from possibles.analysis.vetting import vet
from possibles.engine.kit import load_voice
from possibles.engine.kit.fitting import LONGEST_S
from possibles.engine.tree import SOUNDS, Symbol
from support.names import CONTROL, CONTROL_SHOWN, NO_FILE
from support.signals import RATE, amplitude_at, between, rms, sine, spectrum

KICK, SNARE = Symbol.KICK, Symbol.SNARE


def table(path, sound=SNARE, rate=RATE):
    voice = load_voice(sound, path, rate)
    assert voice.trouble is None
    return voice.table[0]


def pattern_lufs(one):
    """By another meter, of ten hits half a second apart, on two loudspeakers."""
    cell = np.zeros((2, RATE // 2))
    cell[:, : one.shape[1]] = one[:, : RATE // 2]
    return pyloudnorm.Meter(RATE, filter_class="DeMan").integrated_loudness(np.tile(cell, 10).T)


@pytest.mark.parametrize("sound", SOUNDS)
@pytest.mark.parametrize(("hz", "level", "channels"), [(300, 0.05, 1), (0, 1.5, 2)])
def test_a_sample_is_as_loud_as_the_voice_it_replaces(write, hit, sound, hz, level, channels):
    path = write("hit.wav", [hit(hz, level=level, rate=44_100)] * channels, 44_100)
    own = pattern_lufs(table(None, sound))
    assert pattern_lufs(table(path, sound)) == pytest.approx(own, abs=0.5)


def test_the_peak_ceiling_outranks_loudness(write, hit):
    assert abs(table(write("tick.wav", hit(0, 0.01)), KICK)).max() == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "rate"), [("a.flac", 22_050), ("a.aiff", 96_000), ("a.ogg", 8000)]
)
def test_any_format_and_rate_keeps_its_pitch_and_length(write, name, rate):
    [played] = table(write(name, sine(440, 0.5, 0.5, rate), rate))
    frequencies, amplitudes = spectrum(played)
    assert frequencies[amplitudes.argmax()] == pytest.approx(440, abs=1)
    assert len(played) / RATE == pytest.approx(0.5, abs=0.015)


def test_leading_silence_is_trimmed(write, hit):
    [played] = table(write("late.wav", np.r_[np.zeros(RATE), hit(1000)]))
    assert np.argmax(abs(played) > abs(played).max() / 2) < 0.001 * RATE


def arrival_s(played, share=0.5):
    return np.argmax(abs(played) > share * abs(played).max()) / RATE


@pytest.mark.parametrize("hiss_s", [0.01, 0.03, 1.5])
@pytest.mark.parametrize("floor", ["hiss", "loud hiss", "hum"])
def test_a_hit_after_a_noise_floor_lands_on_the_grid(write, hit, hiss_s, floor):
    sound = np.r_[np.zeros(int(hiss_s * RATE)), hit(0)]
    hiss = np.random.default_rng(1).normal(0, 5e-4, len(sound))
    sound += {"hiss": hiss, "loud hiss": 10 * hiss, "hum": sine(100, 2e-3, 2)[: len(sound)]}[floor]
    assert arrival_s(table(write("late.wav", sound))[0]) < 0.003


@pytest.mark.parametrize("hz", [0, 300])
@pytest.mark.parametrize("attack_s", [0.02, 0.3])
@pytest.mark.parametrize("curve", [lambda x: x, np.square, lambda x: 500 ** (x - 1)])
def test_a_slow_attack_keeps_its_start(write, hit, hz, attack_s, curve):
    t = np.arange(RATE) / RATE
    sound = hit(hz, 1) * np.exp(8 * np.minimum(t, attack_s)) * curve(np.minimum(1, t / attack_s))
    late_s = arrival_s(sound) - arrival_s(sound, 1e-3)
    assert arrival_s(table(write("swell.wav", sound))[0]) == pytest.approx(late_s, abs=0.001)


@pytest.mark.parametrize(("lead", "pad"), [(0, 0), (2000, 0), (2000, 9000)])
def test_an_offset_is_taken_off_each_channel(write, hit, lead, pad):
    ride = np.pad(hit(0, 2, level=0.05), (lead, 0))
    path = write("ride.wav", np.pad([ride + 0.015, ride - 0.03], ((0, 0), (pad, pad))))
    played, clean = table(path), table(write("clean.wav", [ride, ride]))
    assert abs(played[:, :RATE] - clean[:, :RATE]).max() < 0.01 * abs(clean).max()
    assert analyze_voice_file(path).quarantine is None


def test_a_faint_tick_is_offered_and_played(write, hit):
    path = write("tick.wav", hit(2000, 0.03, level=0.004))
    assert analyze_voice_file(path).quarantine is None
    assert abs(table(path)).max() > 0.1


def test_stereo_keeps_its_sides(write):
    left, right = table(write("wide.wav", [sine(500, 0.4, 0.3), sine(900, 0.2, 0.3)]))
    assert amplitude_at(left, 500) == pytest.approx(2 * amplitude_at(right, 900), rel=0.01)
    assert amplitude_at(left, 900) < amplitude_at(right, 900) / 1000


def test_surround_folds_to_the_nearest_side_and_the_centre_to_both(write):
    tones = [400, 700, 1000, 100, 1300, 1600]
    sides = table(write("5.1.wav", [sine(hz, 0.3, 0.5) for hz in tones]))
    levels = np.array([amplitude_at(sides, hz) for hz in tones])
    expected = [[1, 0], [0, 1], [0.707, 0.707], [0.707, 0.707], [0.707, 0], [0, 0.707]]
    assert levels / levels.max() == pytest.approx(np.array(expected), abs=0.01)


@pytest.mark.parametrize("rate", [44_100, RATE])
def test_abrupt_ends_do_not_click(write, rate):
    raw = 0.5 * np.cos(2 * np.pi * 80 * np.arange(rate // 2) / rate)

    def click(sound, rate):
        return abs(between(np.pad(sound, rate), 3000, 20_000, rate)).max() / abs(sound).max()

    assert click(raw, rate) > 0.2
    assert click(table(write("cut.wav", raw, rate))[0], RATE) < 0.002


def test_a_long_file_is_cut_with_a_fade(write):
    [played] = table(write("drone.wav", sine(200, 0.5, LONGEST_S + 2, 8000), 8000))
    assert LONGEST_S - 0.1 < len(played) / RATE <= LONGEST_S
    whole, fading, last = (rms(played[-int(s * RATE) :][:2400]) for s in (1, 0.25, 0.05))
    assert whole > 1.5 * fading > 20 * last


BAD = {
    NO_FILE: lambda path, write: None,
    "not a regular file": lambda path, write: path.mkdir(),
    "give an audio file": lambda path, write: getattr(os, "mkfifo", os.mkdir)(path),
    "empty": lambda path, write: path.touch(),
    "not readable as audio": lambda path, write: path.write_bytes(b"junk" * 500),
    "under -80 dBFS": lambda path, write: write(path, np.zeros(500)),
    "-70 LUFS": lambda path, write: write(path, sine(25, 5e-4, 2)),
    "quarantined": lambda path, write: write(path, np.zeros(0)),
    "NaN": lambda path, write: write(path, np.r_[sine(200, 0.5, 11, 8000), np.nan], 8000),
    "ceiling": lambda path, write: write(path, sine(200, 30, 0.1)),
    "offset": lambda path, write: write(path, np.full(3 * RATE, 0.5)),
    "out of phase": lambda path, write: write(path, [sine(200, 0.5, 1), sine(200, -0.5, 1)]),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_gives_the_built_in_voice_and_one_line(tmp_path, write, cause):
    BAD[cause](path := tmp_path / f"bad{CONTROL}.wav", write)
    voice = load_voice(SNARE, path, RATE)
    assert np.array_equal(voice.table, load_voice(SNARE, None, RATE).table)
    assert voice.trouble.isprintable()
    assert re.search(cause, voice.trouble)
    assert all(part in voice.trouble for part in ("built-in snare", f"bad{CONTROL_SHOWN}.wav"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    frames=st.integers(1, 8) | st.integers(1, 4000),
    channels=st.integers(1, 9),
    level=st.sampled_from([1e-3, 0.02, 1, 3, 4]),
    rate=st.sampled_from([4000, 44_100, 768_000]),
    played_rate=st.sampled_from([8000, RATE]),
)
def test_what_the_scan_passes_is_played_and_nothing_else(
    write, frames, channels, level, rate, played_rate
):
    sound = np.random.default_rng(frames).uniform(-level, level, (channels, frames))
    path = write(f"{frames} {channels} {level} {rate}.wav", sound, rate)
    voice = load_voice(KICK, path, played_rate)
    assert bool(voice.trouble) == bool(analyze_voice_file(path).quarantine)
    assert voice.table.dtype == np.float32 and voice.table.flags.c_contiguous
    assert voice.table.shape[1] <= 2 and 0 < abs(voice.table).max() <= 1 + 1e-6


def test_a_file_is_read_again_only_when_it_has_changed(tmp_path, write, hit):
    path = tmp_path / "hit.wav"
    assert load_voice(KICK, path, RATE).trouble
    first = load_voice(KICK, write(path, hit(100)), RATE)
    assert not first.trouble and load_voice(KICK, path, RATE) is first
    assert table(write(path, hit(100, 0.6)), KICK).shape[1] > 0.5 * RATE


def test_built_in_voices_need_no_decoder_and_samples_need_no_numba(write, hit):
    script = """
import sys, pathlib
from possibles.engine.kit import load_voice
from possibles.engine.tree import Symbol
load_voice(Symbol.KICK, None, 48000)
assert not {"soundfile", "numba"} & set(sys.modules)
assert not load_voice(Symbol.KICK, pathlib.Path(sys.argv[1]), 44100).trouble
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-P", "-c", script, write("hit.wav", hit(90))], check=True)


@pytest.mark.parametrize("seed", range(40))
def test_the_quick_gate_gives_the_verdict_of_the_whole_analysis(seed):
    """Near each limit: faint, loud, offset, cancelling, and silent until after the first block."""
    rng = np.random.default_rng(seed)
    rate, frames = rng.choice([22_050, 44_100, 96_000]), rng.integers(10, 100_000)
    sound = rng.uniform(-1, 1, frames) + rng.choice([0, 0, 3])
    sound[: rng.choice([0, frames * 3 // 4])] = 0
    table = np.outer(rng.choice([[1, 1], [1, 0.5], [1, -0.9]]), sound).astype(np.float32)
    table *= rng.choice([3e-4, 1e-3, 0.2, 2.2])
    quick = gate_voice(OneShot(table, rate, vet(table, PHRASE.voices)))
    whole = analyze_voice(table, rate)
    assert (quick.quarantine, quick.detail) == (whole.quarantine, whole.detail)
