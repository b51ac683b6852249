import random
import re
from collections import Counter
from pathlib import Path

import mido
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from possibles.dsp.voices import VOICES
from possibles.engine.midi.learning import MidiError, learn
from possibles.engine.midi.voicing import FAMILY_OF_VOICE, NOTES_OF_VOICE
from possibles.engine.render.rendering import render_midi
from possibles.engine.score import Layer, Strip, needs_format_2
from possibles.engine.score.gallery import EXAMPLES
from possibles.engine.score.reading import read_score
from possibles.engine.tree import Symbol, walk
from support.drumming import LETTERS, humanised, phrases, played, saved, spelt, track

ROCK, HATS = "K.S.KKS.", "hhhhhhhh"


def strikes(score):
    """How many bars have each (note, velocity, cell)."""
    found = Counter()
    for tree, layer in zip(score.trees, score.settings.layers, strict=True):
        for bar, times in phrases(tree).items():
            for cell, letter in enumerate(bar):
                if letter != ".":
                    strip = layer.strips[LETTERS.index(letter)]
                    found[strip.midi_note, strip.velocity, cell] += times
    return found


def wanted(hits, cells_per_beat=2):
    return Counter((n, v, round(at * cells_per_beat) % (4 * cells_per_beat)) for at, n, v in hits)


def names(learnt):
    return [layer.name for layer in learnt.score.settings.layers]


@pytest.mark.parametrize(
    ("lines", "layers"),
    [
        ([ROCK], ["drums"]),
        ([ROCK, HATS], ["kick+snare", "hats"]),
        (["K.K.K.K.", "..S...S."], ["kick", "snare"]),
        (["K.K.K.K.", "..S...S.", HATS], ["kick", "snare", "hats"]),
        ([ROCK, "..*...*."], ["kick+snare", "crash"]),
        ([ROCK, "*hhhhhhh"], ["kick+snare", "hats"]),
        (["K.K.K.K.", "..S...S.", HATS, "cccccccc"], ["kick", "snare", "hats", "percussion"]),
    ],
)
def test_every_note_is_kept_in_no_more_layers_than_it_takes(deal, lines, layers):
    hits = [hit for line in lines for hit in played(line * 8)]
    learnt = deal(hits)
    assert (names(learnt), strikes(learnt.score)) == (layers, wanted(hits))


def test_a_plain_beat_is_still_a_score_for_the_browser(deal):
    assert not needs_format_2(deal(played(ROCK)).score)


def test_ghosts_accents_and_note_numbers_get_strips_of_their_own(deal):
    hits = played("K......K..K....." * 8, 4, velocity=110)
    hits += [(at, 40, 120) for at, *_ in played("....S.......S..." * 8, 4)]
    hits += played(".S.S.....S.....S" * 8, 4, velocity=30)
    hits += played("h...h...h...h..." * 8, 4, velocity=95) + played(".h" * 32, velocity=50)
    learnt = deal(hits)
    assert strikes(learnt.score) == wanted(hits, 4)
    assert re.search(r"32 soft snare +note 38, velocity 30", "\n".join(learnt.report.lines))


def test_a_part_that_is_all_soft_is_raised_with_its_dynamics(deal):
    def part(loud, ghost):
        return played("K...S..." * 8, velocity=loud) + played(".......S" * 8, velocity=ghost)

    learnt = deal(part(40, 12))
    assert strikes(learnt.score) == wanted(part(100, 30))
    assert learnt.report.notices == ("the playing is all soft, so velocity 40 is raised to 100",)
    assert strikes(deal(part(75, 12)).score) == wanted(part(75, 12))


def test_the_toms_of_a_fill_share_a_layer(deal):
    hits = played("K...K..." * 32, velocity=110) + played(".......K" * 32, velocity=50)
    hits += played("S.S...S." * 32, velocity=110) + played("...S...." * 32, velocity=30)
    hits += played("h.h.h.h." * 32, velocity=110) + played(".h.h.h.h" * 32, velocity=50)
    hits += [(at, 44, 80) for at in range(128)]
    hits += [(at + step, note, 90) for at in (29, 125) for step, note in enumerate((48, 45, 43))]
    learnt = deal(hits)
    toms = [sum("tom" in s.voice for s in layer.strips) for layer in learnt.score.settings.layers]
    assert max(toms) == 3


def test_an_uneven_hand_is_one_strip_at_its_mean(deal):
    hits = [(at, 42, (84, 90, 96)[n % 3]) for n, (at, *_) in enumerate(played(HATS * 3))]
    assert strikes(deal(hits).score) == wanted(played(HATS * 3, velocity=90))


@pytest.mark.parametrize(
    ("note", "voice"),
    [(41, "low_tom"), (48, "high_tom"), (53, "ride"), (54, "shaker"), (37, "rim"), (22, "hat")],
)
def test_a_drum_gets_its_voice_and_keeps_its_number(deal, note, voice):
    strip = deal([(0, note, 100)]).score.settings.strips[0]
    assert (strip.voice, strip.midi_note) == (voice, note)


def test_two_drums_of_one_voice_that_sound_together_are_both_kept(deal):
    hits = [(at / 2, note, 100) for at in range(16) for note in (54, 70)]
    assert strikes(deal(hits).score) == wanted(hits)


def test_past_four_layers_the_rarest_clash_is_lost_and_reported(deal):
    hits = [hit for line in ("K" * 8, "S" * 8, HATS, "c" * 8) for hit in played(line * 4)]
    learnt = deal([*hits, (0, 49, 100), (0, 100, 100)])
    assert learnt.report.left_out == {"sharing a cell": 1, "with no voice here": 1}
    assert strikes(learnt.score)[49, 100, 0] == 1


def test_a_long_walk_plays_each_drum_in_each_cell_as_often_as_the_drummer(deal):
    rng = random.Random(0)
    odds = {note: [rng.random() ** 2 for _ in range(16)] for note in (36, 38, 42, 44)}
    cells = [(cell, note) for cell in range(1600) for note in odds]
    hits = [(c / 4, note, 90) for c, note in cells if rng.random() < odds[note][c % 16]]
    score, walked = deal(humanised(hits, spread=0.015)).score, Counter()
    for seed, (tree, layer) in enumerate(zip(score.trees, score.settings.layers, strict=True)):
        for cell, (symbol, _) in zip(range(16_000), walk(tree, 0, seed), strict=False):
            if symbol != Symbol.REST:
                walked[layer.strips[symbol].midi_note, 90, cell % 16] += 0.1
    source = wanted(hits, 4)
    assert (source & walked).total() / (source | walked).total() > 0.94


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.floats(0, 40), st.integers(20, 90), st.integers(1, 127)), max_size=80),
    st.fixed_dictionaries({"one_layer": st.booleans(), "top": st.none() | st.integers(1, 3)}),
)
def test_every_note_is_accounted_for(tmp_path_factory, hits, options):
    hits = [(0, 36, 127), *hits]
    path = saved(tmp_path_factory.getbasetemp() / "notes.mid", track(hits, [(20, 7, 8)]))
    learnt = learn([path], **options)
    assert learnt.report.notes == len(hits)
    assert learnt.report.kept == strikes(learnt.score).total()


def test_top_keeps_each_layers_commonest_bars_with_their_weights(deal):
    beat = played("KKKKKKKK" + ROCK * 4 + "K.S.K.S." * 2 + "SSSSSSSS")
    learnt = deal(beat + played(HATS * 5 + "h.h.h.h." * 2 + "h.......") + played("*"), top=2)
    assert phrases(learnt.score.tree) == {ROCK: 4, "K.S.K.S.": 2}
    assert [len(phrases(tree)) for tree in learnt.score.trees][:2] == [2, 2]
    assert names(deal(played(ROCK * 3) + played("*"), top=1)) == ["kick+snare"]


def test_of_bars_played_once_top_keeps_the_most_typical(deal):
    bars = ["SSSSSSSS", "K.S.KKSK", ROCK, "KKS.KKS."]
    assert phrases(deal(played("".join(bars)), top=1).score.tree) == {ROCK: 1}


def test_bars_are_counted_as_a_sequencer_counts_them(deal):
    hits = played(ROCK + "........" + "K.S." + "K.S.K.S." + "KKS.KKS.") + played("K" * 16, 4, 18)
    metres = [(0, 4, 4), (8, 2, 4), (10, 4, 4)]
    learnt = deal(humanised(hits, -0.05), metres, bars=(4, 5))
    assert phrases(learnt.score.tree) == {"K.S.K.S.": 1, "KKS.KKS.": 1}
    assert learnt.report.left_out == {"in other bars": 23}
    with pytest.raises(MidiError, match="the last is in bar 6"):
        deal(hits, metres, bars=(7, 9))


def test_a_signature_starts_a_bar_unless_it_is_on_a_bar_line(deal):
    learnt = deal(played("S." + ROCK * 4), [(0, 4, 4), (1, 4, 4), (9.01, 4, 4)])
    assert (phrases(learnt.score.tree), learnt.report.notices) == ({ROCK: 4}, ())
    assert learnt.report.left_out == {"before bar 1": 1}


@pytest.mark.parametrize("beats", [0.5, 1, 3])
@pytest.mark.parametrize("bar", [ROCK, "K.S.K.S."])
def test_accents_off_the_bar_lines_are_named_with_the_cure(deal, bar, beats):
    hits = humanised(played(bar * 8, start=beats) + played(HATS * 8, start=beats))
    (notice,) = deal(hits).report.notices
    assert notice.endswith(f"--downbeat {beats}`")
    mended = deal(hits, downbeat=beats)
    assert (phrases(mended.score.tree), mended.report.notices) == ({bar: 8}, ())


def test_in_a_waltz_the_crashes_show_the_bar_line(deal):
    hits = played("K.S.S." * 8, start=1) + played("*..........." * 4, start=1)
    assert "--downbeat 1`" in deal(hits, [(0, 3, 4)]).report.notices[0]


@pytest.mark.parametrize("bar", ["K...S...", "....K...", "KSKSKSKS", "S..K..K.", "SKSSSKSS"])
def test_half_time_one_drop_polka_and_tumbao_are_not_taken_for_a_wrong_bar_line(deal, bar):
    assert deal(played(bar * 8)).report.notices == ()


@pytest.mark.parametrize(("swing", "cells_per_beat"), [(0.5, 4), (0.6, 3), (0.7, 3), (0.75, 4)])
def test_a_swung_ride_is_triplets_whatever_the_comping_does(deal, swing, cells_per_beat):
    ride = [(n, 51, 90) for n in range(128)] + [(n + swing, 51, 70) for n in range(1, 128, 2)]
    comping = [(n + 0.76, 38, 80) for n in range(0, 128, 2)] + played("K" * 128, 1)
    learnt = deal(humanised(ride, 0.03, 0.03) + humanised(comping), tempos=[(0, 215)])
    assert learnt.report.grid.cells_per_beat == cells_per_beat


def rendered(folder):
    score = read_score(next(each.path for each in EXAMPLES if each.name == "afro-cuban"))
    strips = (Strip(voice="low_tom", note=101, velocity=3), Strip(voice="clap", note=38))
    _, *others = score.settings.layers
    score.settings = score.settings.set("layers", (Layer("größe 🥁", strips), *others))
    render_midi(score, folder / "a.mid", bars=12, seed=5)
    return score, folder / "a.mid"


def test_a_file_of_ours_gives_back_its_layers_strips_and_bars(tmp_path):
    score, path = rendered(tmp_path)
    back = learn([path]).score
    for n, (ours, theirs) in enumerate(
        zip(score.settings.layers, back.settings.layers, strict=True)
    ):
        sent = [
            [(s.voice, s.midi_note, s.velocity) for s in each.strips] for each in (ours, theirs)
        ]
        assert (ours.name, sent[0]) == (theirs.name, sent[1])
        cells = walk(score.trees[n], score.settings.bias_of(n), 5 + n)
        bars = [spelt(next(cells)[0] for _ in range(16)) for _ in range(12)]
        assert phrases(back.trees[n]) == Counter(bars)


def test_once_its_notes_are_edited_it_is_dealt_afresh(tmp_path):
    _, path = rendered(tmp_path)
    file = mido.MidiFile(path)
    next(message for message in file.tracks[2] if message.type == "note_on").note = 57
    file.save(path)
    assert (
        sum(times for (note, *_), times in strikes(learn([path]).score).items() if note == 57) == 1
    )


def test_the_manual_prints_the_table_that_is_used():
    page = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"\| ([a-z ]+) \| (\d[\d, ]*) (?=\|)", page))
    assert rows == {VOICES[v].label: ", ".join(map(str, n)) for v, n in NOTES_OF_VOICE.items()}
    assert set(NOTES_OF_VOICE) == set(FAMILY_OF_VOICE) == set(VOICES)
    assert all(VOICES[voice].note in notes for voice, notes in NOTES_OF_VOICE.items())
