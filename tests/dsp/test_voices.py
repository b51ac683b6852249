import subprocess
import sys

import numpy as np
import pytest
from rich.cells import cell_len
from rich.color import ANSI_COLOR_NAMES, Color

from possibles.analysis.phrase import vet_voice
from possibles.dsp.voices import VOICES, print_voice
from support.signals import RATE, amplitude_at, db, rms, spectrum

GAIN_AND_DECAY_S = {
    "kick": (0.9, 0.28),
    "snare": (0.8, 0.18),
    "cowbell": (0.75, 0.15),
    "crash": (0.6, 0.9),
}
CRASH_HZ = (205.3, 304.4, 369.6, 522.7, 540, 800)
NOISE_POWER_PER_HZ = 1 / 3 / 24_000
GENERAL_MIDI = (36, 38, 56, 49, 39, 37, 42, 46, 44, 51, 50, 47, 43, 63, 64, 75, 70)
# What recorded drums of each kind measure: the frequency that halves their energy, and the time in
# which they spend 99% of it. The quartiles of Debian's packs, widened where they hold few.
RECORDED_HZ_AND_MS = {
    "clap": ((1300, 1900), (70, 125)),
    "rim": ((950, 1750), (45, 110)),
    "hat": ((6000, 11_500), (40, 105)),
    "open_hat": ((5000, 9000), (270, 680)),
    "pedal_hat": ((2200, 15_500), (75, 125)),
    "ride": ((3400, 8300), (950, 2400)),
    "high_tom": ((120, 175), (160, 500)),
    "mid_tom": ((110, 130), (260, 880)),
    "low_tom": ((75, 160), (310, 650)),
    "high_conga": ((300, 500), (40, 100)),
    "low_conga": ((200, 500), (40, 100)),
    "clave": ((1850, 2150), (35, 60)),
    "shaker": ((6300, 8400), (70, 95)),
}


def frame(seconds, rate=RATE):
    return round(seconds * rate)


def inside(name, rate=RATE):
    """Each variant with the published envelope and trim divided out, and its clock."""
    gain, decay_s = GAIN_AND_DECAY_S[name]
    tables = print_voice(name, rate)[:, 0].astype(float)
    time_s = np.arange(tables.shape[1]) / rate
    share = np.minimum(time_s / 0.003, 1 - (time_s - 0.003) / decay_s)
    trim = 10 ** (-12 / 20) if name == "crash" else 1
    return tables / (1e-4 * (gain / 1e-4) ** share) / trim, time_s


def band(hz, centre_hz, q):
    return 1 / (1 + 1j * q * (hz / centre_hz - centre_hz / hz))


def above(hz, corner_hz):
    return 1 / (1 - (corner_hz / hz) ** 2 - 1j * np.sqrt(2) * corner_hz / hz)


def squares(time_s, pitches_hz, response):
    """Square waves from their Fourier series, one sine at a time."""
    total = 0
    for pitch in pitches_hz:
        for n in np.arange(1, 20_000 / pitch, 2):
            turning = np.exp(2j * np.pi * n * pitch * time_s)
            total = total + 4 / np.pi / n * (response(n * pitch) * turning).imag
    return total / np.sqrt(len(pitches_hz))


def layer(time_s, share, length_s):
    return 10 ** (-56 / 20 * time_s / (share * length_s))


def noise_db(signals, response, low_hz, high_hz):
    """The power in a band, against that of white noise through `response`."""
    hz = np.fft.rfftfreq(signals.shape[1], 1 / RATE)
    within = (hz >= low_hz) & (hz < high_hz)
    density = 2 * abs(np.fft.rfft(signals)[:, within]) ** 2 / signals.shape[1] / RATE
    return 10 * np.log10(np.mean(density / abs(response(hz[within])) ** 2) / NOISE_POWER_PER_HZ)


@pytest.mark.parametrize("rate", [8000, 11_025, 44_100, 47_999, 192_000])
@pytest.mark.parametrize("name", GAIN_AND_DECAY_S)
def test_a_voice_lasts_its_decay_and_ends_in_silence_at_any_rate(name, rate):
    tables = print_voice(name, rate)
    assert tables.dtype == np.float32 and tables.flags.c_contiguous
    assert tables.shape[1:] == (1, frame(0.003 + GAIN_AND_DECAY_S[name][1], rate))
    assert tables[..., 0].all()
    assert not tables[..., -1].any()
    assert abs(tables[..., -frame(0.003, rate) :]).max() < 2e-4
    assert abs(tables).max() < 1.5


@pytest.mark.parametrize(
    ("rate", "within_db"), [(8000, 4), (22_050, 3), (44_100, 0.1), (96_000, 0.1), (192_000, 0.1)]
)
@pytest.mark.parametrize("name", GAIN_AND_DECAY_S)
def test_a_voice_keeps_its_level_at_any_rate(name, rate, within_db):
    assert abs(db(rms(print_voice(name, rate)) / rms(print_voice(name, RATE)))) < within_db


@pytest.mark.parametrize("name", GAIN_AND_DECAY_S)
def test_repeats_differ_in_their_noise_alone_and_printing_again_changes_nothing(name):
    tables = print_voice(name, RATE)
    assert np.array_equal(tables, print_voice(name, RATE))
    assert len({table.tobytes() for table in tables}) == (1 if name == "cowbell" else 4)
    assert np.ptp([db(rms(table)) for table in tables]) < 1


def test_the_kick_glides_from_250_to_48_hz_in_50_ms_under_its_envelope():
    kick, time_s = inside("kick")
    middles_s = time_s + 0.5 / RATE
    hz = np.where(middles_s < 0.05, 250 * (48 / 250) ** (middles_s / 0.05), 48)
    expected = np.sin(2 * np.pi * (np.cumsum(hz) - hz) / RATE)
    body = slice(frame(0.002), frame(0.28))
    assert abs(kick - expected)[:, body].max() < 1e-3


@pytest.mark.parametrize(
    ("name", "level", "fall_s", "corner_hz"),
    [("kick", 0.9, 0.0018, 1200), ("snare", 1.1, 0.0025, 3500)],
)
def test_a_strike_is_heard_before_the_attack_at_its_own_level(name, level, fall_s, corner_hz):
    tables = print_voice(name, RATE)[:, 0].astype(float)
    # The variants share all but their noise, so their spread is the strike.
    early = slice(frame(0.0007))
    fall = level * (1e-5 / level) ** (np.arange(RATE)[early] / RATE / fall_s)
    measured = rms(np.std(tables[:, early], axis=0, ddof=1) / fall) / GAIN_AND_DECAY_S[name][0]
    expected = np.sqrt(NOISE_POWER_PER_HZ * sum(abs(above(np.arange(1, 20_000), corner_hz)) ** 2))
    assert abs(db(measured / expected)) < 1.5
    assert abs(tables[:, : frame(0.0005)]).max(axis=1).min() > 0.15


def test_the_snares_wires_are_a_level_band_of_noise_around_1900_hz():
    snare, _ = inside("snare")
    for span in (slice(frame(0.02), frame(0.1)), slice(frame(0.1), frame(0.18))):
        for low_hz, high_hz in ((400, 1300), (1300, 2800), (2800, 8000)):
            level_db = noise_db(snare[:, span], lambda hz: band(hz, 1900, 0.8), low_hz, high_hz)
            assert level_db == pytest.approx(db(1.05), abs=1)


def test_the_snares_shell_is_two_triangles_that_die_in_a_tenth_of_the_hit():
    snare, time_s = inside("snare")
    span = slice(frame(0.002), frame(0.02))
    shell = [
        2 / np.pi * np.arcsin(np.sin(2 * np.pi * hz * time_s)) * layer(time_s, 0.1, 0.183)
        for hz in (180, 330)
    ]
    levels = np.linalg.lstsq(np.transpose(shell)[span], snare.mean(axis=0)[span])[0]
    assert levels == pytest.approx([0.7, 0.7 * 0.6], abs=0.12)


def test_the_cowbell_is_two_squares_through_two_bands():
    cowbell, time_s = inside("cowbell")
    clank = squares(time_s, (540, 800), lambda hz: band(hz, 3800, 2.5)) * layer(time_s, 0.2, 0.153)
    body = squares(time_s, (540, 800), lambda hz: band(hz, 1200, 1))
    assert abs(cowbell[0] - 1.25 * clank - 0.3 * body)[: frame(0.15)].max() < 1e-3


def test_the_crash_is_six_squares_and_a_wash_of_noise_trimmed_12_db():
    crash, time_s = inside("crash")
    ping = squares(time_s, CRASH_HZ, lambda hz: band(hz, 7000, 1.2)) * layer(time_s, 0.08, 0.903)
    shimmer = squares(time_s, CRASH_HZ, lambda hz: above(hz, 5000))
    wash = (crash - ping - 0.72 * shimmer) / layer(time_s, 0.8, 0.903)
    for span in (slice(frame(0.04)), slice(frame(0.6), frame(0.8))):
        for low_hz, high_hz in ((3000, 6000), (6000, 19_000)):
            level_db = noise_db(wash[:, span], lambda hz: above(hz, 6000), low_hz, high_hz)
            assert level_db == pytest.approx(db(0.45), abs=0.6)


@pytest.mark.parametrize("rate", [8000, 22_050, 44_100])
def test_the_squares_do_not_alias(rate):
    cowbell = inside("cowbell", rate)[0][0, frame(0.05, rate) : frame(0.15, rate)]
    hz, amplitudes = spectrum(cowbell, rate)
    partials = np.outer((540, 800), np.arange(1, 45, 2)).ravel()
    elsewhere = abs(hz[:, None] - partials).min(axis=1) > 50
    assert db(amplitudes[elsewhere].max() / amplitude_at(cowbell, 800, rate)) < -80


def test_the_table_has_seventeen_voices_on_their_general_midi_notes():
    assert list(VOICES) == [*GAIN_AND_DECAY_S, *RECORDED_HZ_AND_MS]
    assert tuple(voice.note for voice in VOICES.values()) == GENERAL_MIDI
    assert VOICES["open_hat"].label == "open hat"
    assert len({voice.short_label for voice in VOICES.values()}) == len(VOICES)
    assert max(cell_len(voice.short_label) for voice in VOICES.values()) <= 7


def test_any_hat_chokes_the_open_one_and_a_crash_only_itself():
    chokes = {name: voice.chokes for name, voice in VOICES.items() if voice.chokes}
    hats = dict.fromkeys(("hat", "pedal_hat", "open_hat"), ("open_hat",))
    assert chokes == hats | {"crash": ("crash",)}


def test_every_glyph_is_one_cell_wide_and_means_one_thing():
    glyphs = "".join(voice.glyph + voice.soft_glyph for voice in VOICES.values())
    assert glyphs[:8:2] == "●◆▲✱"
    assert len(set(glyphs) - set("■○◌·▁▸♪✓")) == cell_len(glyphs) == 34


def luminance(colour):
    channels = np.array(Color.parse(colour).triplet.normalized)
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


@pytest.mark.parametrize("name", VOICES)
def test_a_voices_colours_meet_wcags_contrast_on_their_grounds(name):
    dark, light, ansi = VOICES[name].colours
    assert (luminance(dark) + 0.05) / (luminance("#131416") + 0.05) >= 4.5
    assert (luminance("#f8f8f7") + 0.05) / (luminance(light) + 0.05) >= 3  # as for a symbol
    assert ansi == "default" or ANSI_COLOR_NAMES[ansi] < 16


@pytest.mark.parametrize("rate", [8000, 22_050, 47_999, 192_000])
@pytest.mark.parametrize("name", RECORDED_HZ_AND_MS)
def test_a_voice_passes_the_gate_and_neither_clicks_nor_aliases_at_any_rate(name, rate):
    tables = print_voice(name, rate)
    assert tables.dtype == np.float32 and tables.flags.c_contiguous and tables.shape[:2] == (4, 1)
    assert vet_voice(tables[0], rate).quarantine is None
    assert abs(tables).max() < 1
    assert abs(tables[..., 0]).max() < 1e-3 and not tables[..., -1].any()
    assert abs(tables[..., -frame(0.003, rate) :]).max() < 2e-4
    power = abs(np.fft.rfft(tables[0, 0])) ** 2  # what folds back lands under the Nyquist frequency
    assert power[int(0.98 * len(power)) :].sum() < 1e-3 * power.sum()


@pytest.mark.parametrize("name", RECORDED_HZ_AND_MS)
def test_a_voice_measures_like_a_recorded_drum_and_is_as_loud_each_time_and_at_each_rate(name):
    tables = print_voice(name, RATE)[:, 0].astype(float)
    (low_hz, high_hz), (short_ms, long_ms) = RECORDED_HZ_AND_MS[name]
    below = (abs(np.fft.rfft(tables, 4 * RATE)) ** 2).sum(axis=0).cumsum()
    spent = (tables**2).sum(axis=0).cumsum()
    assert low_hz <= below.searchsorted(below[-1] / 2) / 4 <= high_hz
    assert short_ms <= 1000 * spent.searchsorted(0.99 * spent[-1]) / RATE <= long_ms
    assert 0 < np.ptp([db(rms(table)) for table in tables]) < 1.5
    for rate in (44_100, 96_000):
        assert abs(db(rms(print_voice(name, rate)) / rms(tables))) < 0.1


def test_voices_and_layout_load_without_numba():
    code = "import sys, possibles.dsp.voices, possibles.dsp.layout; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
