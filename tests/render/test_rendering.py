import tracemalloc
from itertools import islice

import mido
import numpy as np
import pyloudnorm
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from possibles import PossiblesError
from possibles.dsp.layout import DELAY_FRAMES
from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.render.bars import Bars
from possibles.engine.render.export import QuarantineError
from possibles.engine.render.performance import Performance
from possibles.engine.render.rendering import render_audio, render_midi
from possibles.engine.score import Layer, OutOfRangeError, Score, Settings, Strip, default_score
from possibles.engine.tree import SOUNDS, Symbol, walk
from support.trees import groove_and_fill, tree_of

RATE, STEP = 44_100, 2**-23
ON, MUTED = Strip(), Strip(mute=True)


def score_of(*phrases, strips=(), **settings):
    return Score(tree_of(*phrases), Settings(layers=(Layer(strips=tuple(strips)),), **settings))


def audio(score, path, **options):
    rendered = render_audio(score, path, **{"seed": 7, "force": True} | options)
    return soundfile.read(path)[0], rendered


def test_a_raw_render_is_the_live_callback_from_its_first_hit(folder):
    written, _ = audio(default_score(), folder / "a.wav", raw=True, bars=2)
    machine, ticket = Machine(Deck(default_score()), seed=7), Ticket()
    machine.tune(RATE)
    machine.end_after(16)
    ticket.grant(machine)
    machine.playing = True
    live = np.concatenate([ticket.pull(441) for _ in range(700)])[DELAY_FRAMES:]
    assert abs(written - live[: len(written)]).max() < 2 * STEP
    assert abs(written[:20]).max() > 1e-3
    assert abs(live[len(written) :]).max() < 1e-4


@pytest.mark.parametrize(
    ("name", "rate"), [("a.wav", 44_100), ("a.flac", 96_000), ("a.wav", 22_050)]
)
def test_the_reported_loudness_is_what_a_meter_reads_from_the_file(folder, name, rate):
    written, rendered = audio(default_score(), folder / name, rate=rate)
    level = rendered.mix.level
    lufs = pyloudnorm.Meter(rate, filter_class="DeMan").integrated_loudness(written)
    assert lufs == pytest.approx(level.integrated_lufs, abs=0.01)
    assert lufs + level.peak_reduction_db == pytest.approx(-18, abs=0.01)
    raw, _ = audio(default_score(), folder / name, rate=rate, raw=True)
    assert abs(written - raw * level.factor).max() < 4 * STEP


@given(st.floats(40, 240), st.integers(2, 4), st.integers(0, 2**32 - 1))
def test_each_hit_of_a_stem_begins_on_its_cell_of_the_walk(bpm, cells_per_beat, seed):
    phrases = ([2, 4, 4, 4, 4, 4, 4, 4], [4], [0, 4])
    score = score_of(*phrases, bpm=bpm, cells_per_beat=cells_per_beat)
    rate, cell_s = 8000, 60 / bpm / cells_per_beat
    stem = np.concatenate(list(Performance(Bars(score, 3, seed), rate).blocks("cowbell")))
    table = Deck(score)
    table.load(rate)
    expected = np.zeros(len(stem))
    for cell, (symbol, _) in enumerate(islice(walk(score.tree, 0, seed), 24)):
        if symbol == Symbol.COWBELL:
            hit = table.voice(0, symbol).table[0, 0] * 0.5**0.5
            start = int(cell * cell_s * rate + 0.5)
            expected[start : start + len(hit)] += hit
    assert abs(stem[:, 0] - expected).max() < 1e-5


def test_the_tail_holds_all_of_a_long_sample(folder):
    t = np.arange(6 * RATE) / RATE
    soundfile.write("long.wav", np.sin(2 * np.pi * 300 * t) * (1 - t / 6) / 2, RATE)
    score = score_of([4] * 7 + [0], strips=[Strip(sample=folder / "long.wav")], reverb=1)
    written, rendered = audio(score, folder / "a.wav", bars=1)
    assert not rendered.notices
    assert abs(written[7 * RATE :]).max() > 1e-3 > abs(written[-RATE // 10 :]).max()


@pytest.mark.parametrize("cells_per_bar", [1, 8])
def test_a_loop_is_exactly_its_bars_with_the_tail_wrapped_round(folder, cells_per_bar):
    score = score_of([3, 0, 1, 3], reverb=0.8, master=0.3, bpm=131, cells_per_bar=cells_per_bar)
    whole, _ = audio(score, folder / "a.wav", bars=1, raw=True)
    loop, _ = audio(score, folder / "a.wav", bars=1, raw=True, loop=True)
    assert len(loop) == round(cells_per_bar * RATE * 30 / 131)
    folded = np.pad(whole, ((0, -len(whole) % len(loop)), (0, 0))).reshape(-1, len(loop), 2)
    assert abs(loop - folded.sum(axis=0)).max() < 1e-5


def test_a_raw_loop_that_its_tail_takes_over_full_scale_is_pulled_down(folder):
    score = score_of(
        [0], strips=[Strip(1.5)], reverb=1, master=1, drive=1, cells_per_bar=1, bpm=240
    )
    loop, rendered = audio(score, folder / "a.wav", bars=1, raw=True, loop=True)
    assert rendered.mix.level.peak_reduction_db == -rendered.mix.level.gain_db > 0
    assert 1 <= np.count_nonzero(abs(loop) > 1 - 4 * STEP) <= 2


def test_stems_are_the_voices_that_sound_and_add_up_to_a_clean_mix(folder):
    strips = [Strip(0.4, pan=-0.5), Strip(0.3), MUTED]
    score = score_of([0, 1, 2, 4], strips=strips, master=1, glue=0, reverb=0)
    mix, rendered = audio(score, folder / "a.flac", bars=2, stems=True, raw=True)
    assert sorted(path.name for path in folder.iterdir()) == [
        "a-kick.flac",
        "a-snare.flac",
        "a.flac",
    ]
    assert abs(sum(soundfile.read(stem)[0] for stem in rendered.stems) - mix).max() < 1e-5


def test_stems_share_one_gain_that_clips_none_of_them(folder):
    score = score_of([0, 1], strips=[Strip(1.5, pan=1)], master=0.2)
    _, rendered = audio(score, folder / "a.wav", bars=1, stems=True)
    assert rendered.stem_gain_db < rendered.mix.level.gain_db
    for sound, path in zip(SOUNDS, rendered.stems, strict=False):
        dry = np.concatenate(list(Performance(Bars(score, 1, 7), RATE).blocks(sound.word)))
        expected = dry * 10 ** (rendered.stem_gain_db / 20)
        assert abs(soundfile.read(path)[0] - expected).max() < 4 * STEP


@pytest.mark.parametrize(
    ("score", "words"),
    [
        (score_of(), "nothing is written"),
        (score_of([4, 4]), "only rests are written"),
        (score_of([4] * 99 + [0]), "only rests in these bars"),
        (score_of([0], strips=[MUTED] * 4), "every strip is muted"),
        (score_of([0, 1], strips=[MUTED, Strip(0)]), "kick is muted, the snare is at level 0"),
        (score_of([0], master=0), "the master is at 0"),
        (score_of([0], master=1e-5), "-80 dBFS"),
    ],
)
@pytest.mark.parametrize("raw", [False, True])
def test_a_silent_render_writes_nothing_and_says_why(folder, score, words, raw):
    with pytest.raises(QuarantineError, match=words):
        render_audio(score, folder / "a.wav", raw=raw, stems=True)
    assert not list(folder.iterdir())


@pytest.mark.parametrize("score", [score_of([0], bpm=0), score_of([0], strips=[Strip(np.nan)])])
def test_the_domain_is_checked_before_anything_else(folder, score):
    with pytest.raises(OutOfRangeError):
        render_audio(score, folder / "nowhere" / "a.wav")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"bars": 3601}, "holds 2"),
        ({"bars": 3600}, "holds 2"),
        ({"bars": 2000, "rate": 192_000}, "4 GB"),
        ({"bars": 10**400}, "give from 1 to"),
        ({"rate": 100}, "sample rate"),
    ],
)
def test_a_render_past_a_limit_is_refused_before_it_begins(folder, options, words):
    with pytest.raises(PossiblesError, match=words):
        render_audio(default_score(), folder / "a.wav", progress=pytest.fail, **options)


@pytest.mark.parametrize("stop_at", [0.1, 0.3, 0.95])
def test_an_interrupted_render_changes_no_file(folder, stop_at):
    def interrupt(share):
        if share > stop_at:
            raise KeyboardInterrupt

    (folder / "a.wav").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        render_audio(default_score(), folder / "a.wav", stems=True, force=True, progress=interrupt)
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


def test_a_long_render_holds_little_of_its_audio_and_shows_steady_progress(folder):
    render_audio(default_score(), folder / "warm.wav", bars=1)
    shares = []
    tracemalloc.start()
    rendered = render_audio(default_score(), folder / "a.wav", bars=150, progress=shares.append)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < rendered.mix.frames * 8 / 10
    assert (shares[0], shares[-1]) == (0, 1)
    assert 0 < np.diff(shares).min() <= np.diff(shares).max() < 0.01


def test_midi_has_the_notes_of_the_walk_without_the_muted_ones(folder):
    score = Score(groove_and_fill(), Settings(bpm=100, master=0).set("mute", True, Symbol.SNARE))
    written = render_midi(score, folder / "a.mid", bars=3, seed=7)
    time_s, notes = 0, []
    for message in mido.MidiFile("a.mid"):
        time_s += message.time
        notes += [(round(time_s / 0.3, 6), message.note)] if message.type == "note_on" else []
    kicks = [(cell, 36) for cell in (0, 4, 5, 8, 12, 13, 16, 20)]
    assert notes == [*kicks, (21, 56), (23, 56)]
    assert (written.notes, written.length_s) == (10, pytest.approx(time_s))
