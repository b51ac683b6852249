"""Layered scores through `walk`, `render` and `analyze`."""

import json
from dataclasses import replace
from itertools import accumulate, islice

import mido
import numpy as np
import pytest
import soundfile

from possibles.engine.midi.tracks import strips_from_label
from possibles.engine.render.describing import analyze_score, voices_of
from possibles.engine.render.export import QuarantineError
from possibles.engine.render.rendering import render_audio, render_midi
from possibles.engine.score import Layer, OutOfRangeError, Score, Settings, Strip, write_score
from possibles.engine.tree import walk
from support.trees import groove_and_fill, tree_of

RATE = 8000
HATS = Layer(
    "hats",
    (Strip(voice="hat"), Strip(voice="hat", velocity=50), Strip(voice="open_hat", note=26)),
)


def score_of(*parts, **settings):
    """Each part is a layer and its phrases."""
    layers = tuple(layer for layer, *_ in parts)
    return Score([tree_of(*phrases) for _, *phrases in parts], Settings(layers=layers, **settings))


def beat(hats=HATS, **settings):
    return score_of((Layer(), [0, 4, 1, 4]), (hats, [0, 1, 2]), **settings)


def test_walk_prints_each_layer_by_its_voices(possibles, folder):
    write_score(beat(replace(HATS, mute=True)), folder / "a.json")
    assert possibles("walk", "a.json", "--cells", 5).out.splitlines() == [
        "drums:",
        "  kick rest snare rest",
        "  kick",
        "hats (muted):",
        "  hat soft_hat open_hat",
        "  hat soft_hat",
    ]


def test_each_layer_walks_from_the_next_seed_under_its_own_bias(possibles, folder):
    tree, layers = groove_and_fill(), (Layer("a"), Layer("b", bias=-1), Layer("c"), Layer("d"))
    write_score(Score([tree, tree, tree, tree_of()], Settings(layers=layers)), folder / "a.json")
    result = possibles("walk", "a.json", "--json", "--seed", 2**32 - 2, "--bias", 1, "--cells", 200)
    first, *_ = found = (document := json.loads(result.out)).pop("layers")
    assert document == {"symbols": first["symbols"], "seams": first["seams"]}
    assert [layer["name"] for layer in found] == list("abcd")
    assert [list(zip(layer["symbols"], layer["seams"], strict=True)) for layer in found] == [
        *(list(islice(walk(tree, *how), 200)) for how in [(1, 2**32 - 2), (-1, 2**32 - 1), (1, 0)]),
        [],
    ]
    assert "a bias of its own: b." in result.err


def test_a_midi_file_has_a_named_track_for_each_layer(folder):
    parts = (Layer(mute=True), [0]), (HATS, [0, 1, 2]), (Layer("empty"),)
    assert render_midi(score_of(*parts, cells_per_bar=4), folder / "a.mid", bars=1).notes == 4
    _, drums, hats, empty = mido.MidiFile(folder / "a.mid").tracks
    assert [drums.name, hats.name, empty.name] == ["drums", "hats", "empty"]
    assert not [message for message in drums + empty if message.type == "note_on"]
    timed = zip(accumulate(message.time for message in hats), hats, strict=True)
    notes = [(tick / 480, m.note, m.velocity) for tick, m in timed if m.type == "note_on"]
    assert notes == [(0, 42, 100), (0.5, 42, 50), (1, 26, 100), (1.5, 42, 100)]
    assert strips_from_label(hats[1].text.encode())[1:3] == (("hat", 42, 50), ("open_hat", 26, 100))


def test_the_sound_strikes_where_the_midi_file_does(folder):
    claves = Layer("claves", (Strip(voice="clave"),), bias=1)
    score = score_of((Layer(), [0], [4]), (claves, [0], [4], [4, 0]))
    render_audio(score, folder / "a.wav", seed=5, rate=RATE * 2, stems=True)
    render_midi(score, folder / "a.mid", seed=5)
    cells = soundfile.read(folder / "a-clave.wav")[0][: 64 * RATE // 2, 0].reshape(64, -1)
    track = mido.MidiFile(folder / "a.mid").tracks[2]
    timed = zip(accumulate(message.time for message in track), track, strict=True)
    struck = [tick // 240 for tick, message in timed if message.type == "note_on"]
    assert np.flatnonzero(abs(cells).max(axis=1) > 0.01).tolist() == struck != []


def test_stems_go_by_voice_across_layers_and_add_up_to_the_mix(folder):
    parts = (Layer(), [0, 4, 1, 4]), (HATS, [0, 1, 2]), (Layer("more"), [1, 4, 4])
    score = score_of(*parts, master=0.25, glue=0, reverb=0)
    rendered = render_audio(score, folder / "a.wav", bars=2, raw=True, stems=True)
    assert [path.stem for path in rendered.stems] == ["a-kick", "a-snare", "a-hat", "a-open_hat"]
    stems = sum(soundfile.read(path)[0] for path in rendered.stems)
    mix = soundfile.read(folder / "a.wav")[0] * 10 ** (rendered.stem_gain_db / 20)
    assert abs(stems * 0.25 - mix).max() < 1e-5


def test_an_earlier_stem_of_any_voice_is_removed(folder):
    for score in beat(), beat(replace(HATS, mute=True)):
        render_audio(score, folder / "a.wav", bars=1, rate=RATE * 2, stems=True, force=True)
    assert {path.stem for path in folder.iterdir()} == {"a", "a-kick", "a-snare"}


def test_the_tail_holds_the_longest_voice_of_any_layer(folder):
    ride = Layer("ride", (Strip(voice="ride"),))
    score = score_of((Layer(), [0]), (ride, [4] * 7 + [0]), reverb=0)
    render_audio(score, folder / "a.wav", bars=1)
    sound, rate = soundfile.read(folder / "a.wav")
    assert abs(sound[int(3.1 * rate) :]).max() > 1e-3 > abs(sound[-rate // 10 :]).max()


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([(Layer(),), (HATS,)], "nothing is written in any layer"),
        ([(Layer(), [4]), (HATS,)], "only rests are written"),
        ([(Layer(mute=True), [0])], "the layer is muted"),
        ([(Layer(mute=True), [0])] * 2, "every layer is muted"),
        ([(Layer(), [4]), (replace(HATS, mute=True), [0, 1])], "the hats layer is muted, and"),
        (
            [(Layer(strips=(Strip(0, voice="open_hat"),)), [0])] * 2,
            ": the open hat is at level 0, and nothing else plays in these bars",
        ),
    ],
)
def test_a_silence_is_explained(folder, parts, words):
    with pytest.raises(QuarantineError, match=words):
        render_audio(score_of(*parts), folder / "a.wav")


def test_a_value_out_of_range_in_any_layer_is_refused(folder):
    score = beat(Layer(strips=(Strip(), Strip(velocity=200))))
    with pytest.raises(OutOfRangeError, match=r"layers\[1\].strips\[1\].velocity is 200"):
        render_midi(score, folder / "a.mid")


def test_analysis_hears_every_layer():
    with_hats, without = (analyze_score(beat(replace(HATS, mute=m))) for m in (False, True))
    assert with_hats.descriptors.bass_fraction < without.descriptors.bass_fraction


def test_the_phrase_is_played_by_each_different_sound(possibles, folder):
    write_score(score := beat(), folder / "a.json")
    found = json.loads(possibles("analyze", "a.json", "--phrase", "--json").out)
    assert [f["voice"] for f in found] == ["kick", "snare", "cowbell", "crash", "hat", "open_hat"]
    assert len({json.dumps(finding["descriptors"]) for finding in found}) == 6
    score.settings = score.settings.set("sample", folder / "a.wav", 1, layer=1)
    assert voices_of(score)["hat (layer 2, strip 2)"] == (1, 1)
