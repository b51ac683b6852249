"""Format 2, and the way between the two formats."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from possibles.dsp.voices import VOICES
from possibles.engine.score import (
    Layer,
    Score,
    ScoreError,
    Settings,
    Strip,
    default_score,
    needs_format_2,
    reading,
    score_bytes,
)
from possibles.engine.tree import Tree
from support.trees import weights

FILE = Path("score.json").resolve()
KICK = {"c": [{"s": 0}]}
HOUSE = """{"toy": "possibles", "format": 2,
 "params": {"bpm": 124, "bias": 0, "cells_per_beat": 4, "cells_per_bar": 16},
 "fx": {"reverb": 0.1},
 "layers": [
   {"name": "drums", "tree": {"root": {"s": null, "c": [{"s": 0}]}}},
   {"name": "hats", "bias": -0.5, "mute": false,
    "strips": [{"voice": "hat"}, {"voice": "hat", "velocity": 55},
               {"voice": "open_hat", "pan": 0.3},
               {"voice": "shaker", "note": 54, "sample": "kit/tambourine.wav"}],
    "tree": {"n": 7, "root": {"s": null, "c": [{"s": 0, "c": [{"s": 1, "k": 3}, {"s": 2}]}]}}}]}"""


def read(content):
    content = json.dumps(content) if isinstance(content, dict) else content
    return reading.parse_score(content.encode() if isinstance(content, str) else content, FILE)


def second(**layer):
    return {"format": 2, "layers": [{"tree": KICK}, {"tree": KICK} | layer]}


def with_a_layer_more(score):
    layers = (*score.settings.layers, Layer("hats"))
    return Score([*score.trees, Tree()], replace(score.settings, layers=layers))


def test_a_layered_file_opens_with_all_its_settings():
    score = read(HOUSE)
    strips = (
        Strip(voice="hat"),
        Strip(voice="hat", velocity=55),
        Strip(voice="open_hat", pan=0.3),
        Strip(voice="shaker", note=54, sample=FILE.parent / "kit" / "tambourine.wav"),
    )
    layers = (Layer(), Layer("hats", strips, bias=-0.5))
    assert (score.settings, score.notices) == (Settings(124, 0, 4, 16, layers, reverb=0.1), [])
    assert [weights(tree) for tree in score.trees] == [{(0,): 1}, {(0,): 1, (0, 1): 3, (0, 2): 1}]
    assert [tree.events for tree in score.trees] == [0, 7]


def test_what_a_layer_leaves_out_has_its_default():
    score = read({"layers": [{"tree": KICK}, {"bias": None, "strips": [{}, {"voice": "rim"}]}]})
    assert score.settings.layers == (Layer(), Layer("layer 2", (Strip(), Strip(voice="rim"))))
    assert (score.motifs, score.notices) == (1, ["layers[1] holds no tree."])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"format": 2, "tree": KICK}, 'format 2 holds its trees in "layers"'),
        ({"format": 1, "layers": [{}]}, 'say "format": 2'),
        (second() | {"tree": KICK}, 'both "tree" and "layers"'),
        ({"format": 1, "layers": [{}], "tree": KICK}, 'both "tree" and "layers"'),
        ({"layers": {}}, "layers is an object"),
        ({"layers": []}, "layers holds 0; it must hold from 1 to 4"),
        ({"layers": [{}] * 5}, "layers holds 5"),
        ({"layers": [{}, 3]}, "layers[1] is 3"),
        (second() | {"params": {"strips": {"snare": {}}}}, "params.strips.snare is of format 1"),
        (second(name=3), "layers[1].name is 3"),
        (second(name="x" * 41), "at most 40 characters"),
        (second(name="a\x1b[2J"), r'layers[1].name is "a\u001b[2J"'),
        (second(bias=1.5), "layers[1].bias is 1.5"),
        (second(mute=0), "layers[1].mute is 0"),
        (second(strips={"kick": {}}), "layers[1].strips is an object"),
        (second(strips=[{}] * 5), "layers[1].strips holds 5"),
        (second(strips=["hat"]), 'layers[1].strips[0] is "hat"'),
        (second(strips=[{}, {"voice": "Open hat"}]), 'which is no voice; did you mean "open_hat"?'),
        (second(strips=[{"voice": "zzz"}]), "the voices are kick, snare"),
        (second(strips=[{"voice": []}]), "layers[1].strips[0].voice is a list"),
        (second(strips=[{"velocity": 0}]), "layers[1].strips[0].velocity is 0"),
        (second(strips=[{"velocity": 1.5}]), "a whole number"),
        (second(strips=[{"note": 128}]), "layers[1].strips[0].note is 128"),
        (second(strips=[{"gain": 2}]), "layers[1].strips[0].gain is 2"),
        (second(tree=None), "layers[1].tree is null"),
        (second(tree={"n": -1}), "layers[1].tree.n is -1"),
        (second(tree={"root": {"c": [{"s": 5}]}}), "layers[1].tree.root.c[0].s is 5"),
        (second(strips=[{"voice": "hat"}], tree={"c": [{"s": 0}] * 2}), "is a second hat"),
        (HOUSE.replace('"pan": 0.3', '"voice": "hat"'), "layers[1].strips[2].voice is given twice"),
        (HOUSE.replace('"k": 3', '"s": 1'), "layers[1].tree.root.c[0].c[0].s is given twice"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value[:20],
)
def test_a_refusal_names_the_cause_and_the_place(content, words):
    with pytest.raises(ScoreError, match=r"score\.json") as refusal:
        read(content)
    assert words in str(refusal.value)


def test_a_name_made_in_memory_is_held_to_what_a_file_takes():
    assert Layer("a\n\udcff" + "b" * 50).name == "a  " + "b" * 37


def test_the_limit_on_motifs_is_for_all_layers_together(monkeypatch):
    monkeypatch.setattr(reading, "MAX_MOTIFS", 2)
    assert read({"layers": [{"tree": KICK}] * 2}).motifs == 2
    with pytest.raises(ScoreError, match="there are 3 motifs"):
        read({"layers": [{"tree": KICK}] * 3})


def test_the_longest_phrase_fits_in_a_layer():
    score = read('{"layers": [{}, {"tree": {"c":[' + '{"s":0,"c":[' * 500 + "]}" * 501 + "}]}")
    assert read(score_bytes(score)).motifs == 500


@pytest.mark.parametrize(
    ("name", "value", "symbol", "version"),
    [
        *((name, 0.5, 1, 1) for name in ("gain", "pan")),
        ("mute", True, 1, 1),
        ("mute", True, None, 2),
        ("name", "kit", None, 2),
        ("bias", 0, None, 2),
        ("extra", ((("colour",), b"1"),), None, 2),
        ("voice", "rim", 1, 2),
        ("velocity", 99, 1, 2),
        ("note", 38, 1, 2),
    ],
)
def test_format_2_is_written_only_for_what_format_1_cannot_hold(name, value, symbol, version):
    score = default_score()
    score.settings = score.settings.set(name, value, symbol, layer=0)
    assert json.loads(written := score_bytes(score))["format"] == version
    assert (needs_format_2(score), read(written).settings) == (version == 2, score.settings)


def test_unknown_keys_travel_with_their_layer_strip_and_tree():
    score = read(second(colour="red", strips=[{}, {"mic": [57]}], tree=KICK | {"by": "ear"}))
    assert "layers[1].colour, layers[1].strips[1].mic, layers[1].tree.by" in score.notices[0]
    score.replace(score.trees[::-1], replace(score.settings, layers=score.settings.layers[::-1]))
    moved, other = json.loads(score_bytes(score))["layers"]
    assert (moved["colour"], moved["strips"][1]["mic"], moved["tree"]["by"]) == ("red", [57], "ear")
    assert "colour" not in other


def test_a_format_1_file_comes_back_whole_from_format_2():
    strips = {"kick": {"mic": 1}, "rest": {"gain": 0.5, "x": 2}, "hat": {"gain": 3}}
    score = read({"a": 4, "params": {"b": 5, "strips": strips}, "tree": KICK | {"by": 6}})
    layered = read(score_bytes(with_a_layer_more(score)))
    back = Score(layered.tree, replace(layered.settings, layers=layered.settings.layers[:1]))
    assert score_bytes(back) == score_bytes(score)


def test_unknown_keys_that_format_2_gives_a_meaning_are_kept_apart():
    strips = {"kick": {"note": "too boomy", "_note": 1, "voice": "hat"}}
    score = read({"params": {"strips": strips}, "tree": KICK})
    document = json.loads(written := score_bytes(with_a_layer_more(score)))
    kick = document["layers"][0]["strips"][0]
    assert (kick["__note"], kick["_note"], kick["_voice"]) == ("too boomy", 1, "hat")
    assert read(written).settings.strips[0].voice == "kick"


STRIPS = st.builds(
    Strip,
    gain=st.floats(0, 1.5),
    mute=st.booleans(),
    voice=st.sampled_from(list(VOICES)),
    velocity=st.integers(1, 127),
    note=st.none() | st.integers(0, 127),
)
LAYERS = st.builds(
    Layer,
    st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=40),
    st.lists(STRIPS, max_size=4).map(tuple),
    st.none() | st.floats(-1, 1),
    st.booleans(),
)


@given(st.lists(st.tuples(LAYERS, st.lists(st.integers(0, 4))), min_size=1, max_size=4))
def test_any_layers_come_back_as_they_were(parts):
    score = Score(settings=Settings(layers=tuple(layer for layer, _ in parts)))
    for tree, (_, symbols) in zip(score.trees, parts, strict=True):
        tree.parse(symbols)
    again = read(score_bytes(score))
    assert (again.settings, again.notices) == (score.settings, [])
    assert list(map(weights, again.trees)) == list(map(weights, score.trees))


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@settings(max_examples=300)
@given(st.data(), st.sampled_from([None, True, -1, 0, 2, 0.5, "", "hat", [], [{}], {}, {"x": {}}]))
def test_any_value_in_any_place_gives_a_score_or_a_clear_error(data, value):
    places = list(slots(document := json.loads(HOUSE)))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = value
    try:
        score = read(document)
    except ScoreError as error:
        assert "score.json" in str(error) and "\n" not in str(error)
    else:
        assert read(score_bytes(score)).settings == score.settings
