import numpy as np
import pyloudnorm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.dsp.layout import CEILING, DELAY_FRAMES, QUANTUM, new_rack
from possibles.dsp.voices import VOICES, print_voice
from support.rack import DEFAULT, Rig
from support.signals import RATE, between, db, sine, steady, white

PHRASES = ["0.1.001."] * 4 + ["0.1.0212"] * 2 + ["0.1.1113"]


def groove(rate):
    """Fourteen seconds of the default tree's phrases, in their shares, at 120 bpm."""
    kit = [print_voice(name, rate) for name in list(VOICES)[:4]]
    cells = [(cell, int(voice)) for cell, voice in enumerate("".join(PHRASES)) if voice != "."]
    return [
        (cell * rate // 4, voice, kit[voice][hit % len(kit[voice])])
        for hit, (cell, voice) in enumerate(cells)
    ]


def house(rate):
    """Fourteen seconds of kick, clap and sixteenth hats, at 120 bpm."""
    kit = [print_voice(name, rate) for name in ("kick", "clap", "hat")]
    return [
        (cell * rate // 8, strip, kit[strip][cell // every % 4])
        for cell in range(112)
        for strip, (every, first) in enumerate([(4, 0), (8, 4), (1, 0)])
        if cell % every == first
    ]


def floats(record):
    """Every float in a structured array."""
    if record.dtype.names:
        return np.concatenate([floats(record[name]) for name in record.dtype.names])
    return record.ravel() if record.dtype.kind == "f" else np.zeros(0, np.float32)


def treble_db(out):
    """The treble in the middle of a bass note, against the note's own peak."""
    treble = between(out * np.hanning(out.shape[-1]) ** 0.25, 5000, RATE)[..., 19_200:-4800]
    return db(abs(treble).max() / abs(out).max())


def fade_db(seconds):
    """What that measures for a straight fade to silence, from a crest."""
    time_s = np.arange(38_400) / RATE - 0.5
    return treble_db(np.cos(2 * np.pi * 110 * time_s) * np.clip(1 - time_s / seconds, 0, 1))


def click_db(change, sounding=True, **settings):
    tone = sine(110, 0.02, 1) * np.minimum(1, np.arange(RATE) / 4800)
    rig = Rig(**DEFAULT | settings)
    before = rig.play(0.5 + 1 / 440, [(0, 0, tone)])  # up to a crest
    return treble_db(np.hstack([before, rig.set(**change).play(0.3, sounding=sounding)]))


@pytest.mark.parametrize("rate", [44_100, 48_000, 96_000])
@pytest.mark.parametrize(("beat", "most_db"), [(groove, 3), (house, 4)])
def test_a_beat_is_comfortably_loud_and_barely_limited(beat, most_db, rate):
    hits = beat(rate)
    out = Rig(rate, **DEFAULT).play(14, hits)
    loudness = pyloudnorm.Meter(rate, filter_class="DeMan").integrated_loudness(out.T)
    assert loudness == pytest.approx(-19, abs=1.5)
    assert abs(out).max() <= CEILING

    rig, cuts = Rig(rate, **DEFAULT), []
    for quantum in range(0, 14 * rate // QUANTUM, 4):  # a cut is held for longer than this
        start = quantum * QUANTUM
        due = [(at - start, *hit) for at, *hit in hits if 0 <= at - start < 4 * QUANTUM]
        rig.play(4 * QUANTUM / rate, due)
        cuts.append(rig.racks["state"]["limiter"]["cut"][0])
    assert db(1 - max(cuts)) > -most_db


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(
    ("control", "ends"),
    [
        ("gain", (0, 1.5)),
        ("pan", (-1, 1)),
        ("master", (0, 1)),
        ("drive", (0, 1)),
        ("drive", (0, 0.05)),
        ("glue", (0, 1)),
        ("reverb", (0, 1)),
        ("dry", (0, 1)),
    ],
)
def test_no_move_of_a_control_clicks(control, ends, backwards):
    """A move that is even in decibels is, at its loud end, up to twice as steep as a fader's."""
    start, end = ends[::-1] if backwards else ends
    assert click_db({control: end}, **{control: start}) < fade_db(0.004) < fade_db(1e-9) - 40


def test_a_stop_does_not_click():
    assert click_db({}, sounding=False) < -70


@pytest.mark.parametrize("rate", [8000, 44_100, 192_000])
def test_a_stop_fades_over_50_ms_and_then_says_so(rate):
    rig = Rig(rate, pan=-1)
    rig.play(0.1, [(0, 0, steady(0.5, 1, rate))])
    out = rig.play(0.2, sounding=False)[0]
    expected = np.interp(np.arange(len(out)) / rate, [0, 0.05], [0.5, 0])
    assert out == pytest.approx(expected, abs=1e-6)
    assert rig.audible_quanta == np.ceil(0.05 * rate / QUANTUM)


def test_after_a_stop_the_rack_is_as_new():
    settings = DEFAULT | {"drive": 0.4, "reverb": 1}
    hits = [(7, voice, white(2, 1, seed=voice)) for voice in range(4)]
    rig = Rig(**settings)
    first = rig.play(0.3, hits)
    rig.play(0.06, sounding=False)
    assert rig.racks.tobytes() == new_rack(RATE).tobytes()
    assert np.array_equal(rig.play(0.3, hits), first)


def test_a_stopped_rack_is_silent_and_forgets_a_strike():
    rig = Rig()
    assert not rig.play(0.01, [(0, 0, steady(0.5, 1))], sounding=False).any()
    assert rig.audible_quanta == 0
    assert not rig.play(0.01).any()


def test_the_first_hit_meets_the_controls_already_in_place():
    out = Rig(pan=-1, gain=1.5, master=0.5, glue=1).play(0.02, [(0, 0, steady(0.001, 1))])
    assert out[0, DELAY_FRAMES:] == pytest.approx(0.00075 * 10 ** (13.5 / 20), rel=1e-5)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 3e38, 1e-42])
@pytest.mark.parametrize("layered", [False, True])
def test_a_bad_sample_plays_as_silence(bad, layered):
    def play(sample):
        table = white(0.5, 0.05)
        table[500] = sample
        rig = Rig(**DEFAULT | {"drive": 0.5}, layered=layered)
        return rig.play(0.2, [(0, 0, table), (0, 1, white(0.5, 0.1))])

    assert np.array_equal(play(bad), play(0))


@pytest.mark.parametrize("control", ["gain", "pan", "master", "drive", "glue", "reverb"])
def test_a_control_that_is_not_a_number_keeps_its_last_value(control):
    rigs = [Rig(**DEFAULT), Rig(**DEFAULT)]
    for rig in rigs:
        rig.play(0.05, [(0, 0, white(0.5, 1))])
    assert np.array_equal(rigs[0].set(**{control: np.nan}).play(0.05), rigs[1].play(0.05))


controls = st.sampled_from(["gain", "pan", "master", "drive", "glue", "reverb"])
values = st.floats(width=32) | st.floats(0, 1, width=32)


@given(st.lists(st.tuples(controls, values), max_size=12), st.lists(values, min_size=1))
def test_no_controls_and_no_table_can_pass_the_ceiling_or_poison_the_state(moves, samples):
    rig = Rig(**DEFAULT)
    for number, (control, value) in enumerate(moves):
        hits = [(number, number % 4, np.resize(samples, 500))]
        assert abs(rig.set(**{control: value}).play(0.004, hits)).max() <= CEILING
    assert np.isfinite(floats(rig.racks)).all()


def test_a_long_silence_reaches_zero_and_passes_no_denormal_on_the_way():
    rig = Rig(**DEFAULT | {"drive": 0.5, "reverb": 1})
    rig.play(0.1, [(0, 0, white(2, 0.05))])
    for _ in range(24):
        out = rig.play(0.5)
        sizes = abs(floats(rig.racks))
        assert sizes[sizes > 0].min() >= np.finfo(np.float32).tiny
    assert not out.any()


@pytest.mark.parametrize("rate", [7999, 192_001])
def test_a_rate_that_the_delay_lines_cannot_hold_is_refused(rate):
    with pytest.raises(ValueError, match=f"not at {rate}"):
        new_rack(rate)
