import numpy as np
import pytest

from possibles.dsp.layout import CEILING, DELAY_FRAMES
from possibles.dsp.records import GLUE_STEP
from support.rack import Rig
from support.signals import RATE, amplitude_at, between, db, rms, sine, spectrum, steady, white


def through(table, rate=RATE, **settings):
    """The left channel's answer to a table panned there, with the delay taken off."""
    out = Rig(rate, pan=-1, **settings).play(len(table) / rate + 0.03, [(0, 0, table)])
    return out[0, DELAY_FRAMES:][: len(table)]


def swell(level):
    """A steady level, reached so slowly that nothing overshoots into the limiter."""
    return level * np.minimum(1, np.linspace(0, 2, RATE)) ** 4


def curve(x, drive):
    return (1 + 80 * drive) * x / (1 + 80 * drive * abs(x))


def room_response(rate=RATE, reverb=1):
    hits = [(0, 0, [0.1 * np.sqrt(2)])]
    wet = Rig(rate, reverb=reverb).play(2, hits) - Rig(rate).play(2, hits)
    return wet[:, DELAY_FRAMES:] / 0.1


def gone_s(response, rate=RATE):
    """When Schroeder's backward integral has fallen 60 dB."""
    energy = np.cumsum((response**2).sum(axis=0)[::-1])[::-1]
    return np.argmax(energy < 1e-6 * energy[0]) / rate


@pytest.mark.parametrize("drive", [0, 0.01, 0.3, 1])
@pytest.mark.parametrize("level", [-0.3, 0.004, 0.1])
def test_drive_follows_its_curve_after_the_master_gain(drive, level):
    out = through(swell(level), drive=drive, master=0.9)
    assert out[-240] == pytest.approx(curve(0.9 * level, drive), rel=1e-4)


def test_drive_has_the_same_delay_as_the_clean_path():
    tone = sine(500, 0.2, 0.05)
    assert abs(through(tone, drive=0.05) - curve(tone, 0.05))[100:-100].max() < 0.002


@pytest.mark.parametrize(
    ("hz", "drive", "most_db"), [(1001, 1, -65), (5003, 0.1, -70), (5003, 1, -42)]
)
def test_drive_aliases_far_less_than_the_bare_curve(hz, drive, most_db):
    def aliases_db(signal):
        frequencies, amplitudes = spectrum(signal[4800:-4800])
        harmonic = abs((frequencies + hz / 2) % hz - hz / 2) < 15
        stray = amplitudes[~harmonic & (frequencies < 20_000)]
        return db(np.linalg.norm(stray) / np.linalg.norm(amplitudes[harmonic]))

    tone = sine(hz, 0.5, 0.7)
    assert aliases_db(through(tone, drive=drive)) < min(
        most_db, aliases_db(curve(tone, drive)) - 25
    )


@pytest.mark.parametrize(
    ("glue", "level_db", "gain_db"),
    [
        (0.65, -50, 7.73),  # the make-up alone
        (0.65, -25.5, 7.73),  # the foot of the knee
        (0.65, -19.5, 7.73 - 0.99),  # the threshold
        (0.65, -13.5, 7.73 - 3.97),  # the top of the knee
        (0.65, 0, 7.73 - 12.89),
        (1, -50, 13.5),
        (1, -10, 13.5 - 15),
        (0, -1, 0),
    ],
)
def test_glue_follows_its_curve(glue, level_db, gain_db):
    out = through(swell(10 ** (level_db / 20)), glue=glue)
    assert db(out[-1]) - level_db == pytest.approx(gain_db, abs=0.02)


@pytest.mark.parametrize("rate", [22_050, 48_000, 192_000])
def test_glue_attacks_in_8_ms_and_releases_in_250(rate):
    table = np.concatenate([steady(0.3, 0.2, rate), steady(0.01, 0.5, rate)])
    reduction_db = 7.734 - db(through(table, rate, glue=0.65) / table)
    loud, quiet = np.split(reduction_db, [round(0.2 * rate)])
    attack_frames = np.argmax(loud > loud[-1] * (1 - 1 / np.e))
    assert attack_frames == pytest.approx(0.008 * rate, abs=GLUE_STEP)
    assert np.argmax(quiet < loud[-1] / np.e) / rate == pytest.approx(0.25, rel=0.02)


def test_glue_turns_both_channels_down_together():
    left, right = Rig(glue=1, pan=0.8).play(0.1, [(0, 0, steady(0.2, 1))])[:, DELAY_FRAMES:]
    assert left / right == pytest.approx(np.tan(0.05 * np.pi), rel=1e-5)


@pytest.mark.parametrize("rate", [8000, 44_100, 48_000, 96_000, 192_000])
def test_the_room_is_gone_in_1400_ms_at_one_level_for_every_rate(rate):
    response = room_response(rate)
    middle = between(response, 200, 2000, rate)
    assert 1.25 < gone_s(middle, rate) < 1.4
    assert gone_s(response, rate) < 1.4
    assert db(np.linalg.norm(middle, axis=1) / np.sqrt(1800 / (rate / 2))) == pytest.approx(
        0, abs=1
    )


def test_the_room_is_added_in_proportion_to_reverb():
    assert abs(room_response(reverb=0.15) - 0.15 * room_response()).max() < 1e-6


def test_the_room_is_stereo_and_its_treble_dies_first():
    response = room_response()
    assert abs(np.corrcoef(response)[0, 1]) < 0.2
    assert gone_s(between(response, 8000, 16_000)) < 0.8 * gone_s(between(response, 200, 2000))


def test_the_room_is_as_dense_as_noise_after_20_ms():
    """Abel and Huang's echo density: 31.7% of Gaussian noise lies beyond one deviation."""
    windows = room_response()[:, 960 : 960 * 30].reshape(-1, 960)
    density = np.mean(abs(windows) > windows.std(axis=1, keepdims=True), axis=1) / 0.3173
    assert density.min() > 0.8


def test_the_rooms_tail_neither_rings_nor_flutters():
    response = room_response()[:, 4800:RATE]
    for tail in (*response, response.sum(axis=0)):
        level = tail * 10 ** (3 * np.arange(len(tail)) / RATE / 1.3)
        likeness = np.fft.irfft(abs(np.fft.rfft(level, 2 * len(level))) ** 2)
        assert abs(likeness[48 : len(level)]).max() < 0.2 * likeness[0]


@pytest.mark.parametrize("rate", [8000, 48_000, 192_000])
@pytest.mark.parametrize(("drive", "glue"), [(0, 0), (1, 1), (0, 1)])
def test_the_worst_settings_never_pass_the_ceiling(rate, drive, glue):
    hits = [(n * rate // 16, n % 4, white(4, 0.2, rate, seed=n)) for n in range(12)]
    out = Rig(rate, gain=1.5, master=2, drive=drive, glue=glue, reverb=1).play(1, hits)
    assert 0.9 < abs(out).max() <= CEILING


@pytest.mark.parametrize("start", [1000, 1023, 1024, 1055])
def test_the_limiter_is_down_before_a_peak_and_so_does_not_clip_it(start):
    table = steady(0.5, 0.05)
    table[start : start + 3] = 2, 4, 3
    out = through(table)
    assert out[start : start + 3] == pytest.approx([0.49, 0.98, 0.735], rel=0.05)
    assert abs(np.diff(out / table)).max() < 0.02


def test_the_limiter_turns_a_bass_note_down_without_bending_it():
    out = through(sine(48, 2, 1))[RATE // 2 :]
    assert amplitude_at(out, 48) == pytest.approx(CEILING, rel=0.01)
    assert db(amplitude_at(out, 3 * 48) / CEILING) < -60


def test_the_limiter_lets_go_entirely():
    table = white(0.5, 1.5).astype(np.float32)
    table[100] = 5
    assert rms((through(table) - table)[-4800:]) == 0
