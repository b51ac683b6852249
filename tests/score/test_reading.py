import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from possibles.engine.score import (
    Layer,
    NewerFormatError,
    OutOfRangeError,
    Score,
    ScoreError,
    Settings,
    Strip,
    default_score,
    read_score,
    reading,
    score_bytes,
)
from support.trees import groove_and_fill, weights

KICK = {"s": None, "k": 0, "c": [{"s": 0, "k": 2}]}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "score.json"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return read_score(path)

    return read


def under_root(*nodes):
    return {"tree": {"root": {"c": list(nodes)}}}


def with_strip(**strip):
    return {"params": {"strips": {"snare": strip}}, "tree": KICK}


def chain(depth):
    return b'{"c":[' + b'{"s":0,"c":[' * depth + b"]}" * (depth + 1)


def test_the_default_score_is_groove_and_fill():
    score = default_score()
    assert weights(score.tree) == weights(groove_and_fill())
    assert (len(score.tree), score.settings, score.notices) == (15, Settings(), [])


def test_an_unreadable_default_gives_the_empty_tree_and_one_notice(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "DEFAULT_FILE", tmp_path / "default.json")
    score = default_score()
    assert len(score.tree) == 0
    assert ["default.json" in notice for notice in score.notices] == [True]


@pytest.mark.parametrize("toy", ["possibles", "branches"])
def test_a_browser_file_opens_with_all_its_settings(read, toy):
    strips = {"crash": {"gain": 1.5, "mute": True, "pan": -1}, "rest": {"gain": 0.5}}
    root = {"s": None, "k": 0, "c": [{"s": 4, "k": 3, "c": [{"s": 1, "k": 1}]}, {"s": 0, "k": 2}]}
    score = read(
        {
            "toy": toy,
            "params": {"bpm": 97.5, "bias": -0.25, "strips": strips},
            "tree": {"n": 9, "root": root},
            "fx": {"master": 1, "drive": 0.1, "glue": 0, "reverb": 0.5},
        }
    )
    assert weights(score.tree) == {(0,): 2, (4,): 3, (4, 1): 1}
    assert (score.tree.events, score.notices) == (9, [])
    strips = (Strip(), Strip(), Strip(), Strip(1.5, True, -1))
    assert score.settings == Settings(
        97.5, -0.25, 2, 8, (Layer(strips=strips),), 1, 0.1, 0, 0.5, Strip(0.5)
    )


@pytest.mark.parametrize("document", [KICK, {"tree": KICK}, {"n": 0, "root": KICK}])
def test_a_bare_root_is_a_tree_with_default_settings(read, document):
    score = read(document)
    assert (weights(score.tree), score.settings, score.notices) == ({(0,): 2}, Settings(), [])


def test_a_missing_weight_is_1_and_a_whole_float_is_whole(read):
    score = read(under_root({"s": 1}, {"s": 2.0, "k": 2.0}) | {"params": {"cells_per_bar": 12.0}})
    assert (weights(score.tree), score.notices) == ({(1,): 1, (2,): 2}, [])
    assert type(score.settings.cells_per_bar) is int


def test_weights_under_1_become_1_with_one_notice(read):
    score = read(under_root({"s": 0}, {"s": 1, "k": 0}, {"s": 2, "k": -3}, {"s": 3, "k": 0.5}))
    assert set(weights(score.tree).values()) == {1}
    assert score.notices == ["A weight under 1 became 1, at tree.root.c[1].k and 2 more."]


def test_unknown_keys_are_named_once(read):
    nodes = [{"s": symbol, "label": "x"} for symbol in range(5)]
    score = read(under_root(*nodes) | {"title": "", "params": {"strips": {"hat": {}}}})
    assert score.notices == [
        "Unknown keys are kept, but do nothing: title, params.strips.hat.",
        "Unknown keys in nodes were left out: label.",
    ]


def test_settings_without_a_tree_open_with_a_notice(read):
    score = read({"toy": "possibles", "params": {"bpm": 90}})
    assert (len(score.tree), score.settings.bpm, len(score.notices)) == (0, 90, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_the_same_score(read, encoding):
    clean = score_bytes(default_score())
    assert score_bytes(read(clean.decode().replace("\n", "\r\n").encode(encoding))) == clean


@pytest.mark.parametrize(
    ("document", "place", "value"),
    [
        ({"params": {"bpm": 39.9}}, "params.bpm", 39.9),
        ({"params": {"bpm": 241}}, "params.bpm", 241),
        ({"params": {"bpm": 10**300}}, "params.bpm", 1e300),
        ({"params": {"bias": -1.01}}, "params.bias", -1.01),
        ({"params": {"cells_per_beat": 5}}, "params.cells_per_beat", 5),
        ({"params": {"cells_per_bar": 0}}, "params.cells_per_bar", 0),
        ({"params": {"cells_per_bar": 65}}, "params.cells_per_bar", 65),
        (with_strip(gain=1.6), "params.strips.snare.gain", 1.6),
        (with_strip(pan=2), "params.strips.snare.pan", 2),
        *(
            ({"fx": {name: 1.1}}, f"fx.{name}", 1.1)
            for name in ("master", "drive", "glue", "reverb")
        ),
        (under_root({"s": 0, "k": 1_000_001}), "tree.root.c[0].k", 1_000_001),
        ({"tree": {"n": -1, "root": KICK}}, "tree.n", -1),
    ],
)
def test_a_value_out_of_range_is_refused_with_its_place(read, document, place, value):
    with pytest.raises(OutOfRangeError) as refusal:
        read(document)
    assert (refusal.value.place, refusal.value.value) == (place, value)
    assert f"score.json: {place} is {value}" in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"RIFF\xff\xfe\xfd", "not text"),
        (b"MThd\x00\x00\x00\x06", "possibles learn"),
        (b'{"tree":\n {"c": [}}', "line 2, column 9"),
        (b'{"params": {"bpm": NaN}}', "at NaN"),
        (b'{"params": {"bpm": 1e999}}', "line 1"),
        ([], "the whole file is a list"),
        ({}, "not a score"),
        ({"name": "a package"}, "not a score"),
        ({"toy": "orbits", "tree": KICK}, '"orbits"'),
        ({"toy": [], "tree": KICK}, "toy a list"),
        ({"format": "1", "tree": KICK}, 'format is "1"'),
        ({"params": []}, "params is a list"),
        ({"params": {"bpm": True}}, "params.bpm is true"),
        ({"params": {"bpm": "120"}}, 'params.bpm is "120"'),
        ({"params": {"cells_per_beat": 2.5}}, "whole number"),
        (with_strip(mute=1), "params.strips.snare.mute is 1"),
        (with_strip(sample=3), "params.strips.snare.sample is 3"),
        (with_strip(sample="a\0b"), "params.strips.snare.sample"),
        ({"tree": None}, "tree is null"),
        ({"tree": {"root": 3}}, "tree.root is 3"),
        ({"tree": {"s": 0}}, "tree.s is 0"),
        ({"tree": {"c": {}}}, "tree.c is an object"),
        (under_root(0), "tree.root.c[0] is 0"),
        (under_root({"k": 1}), "tree.root.c[0].s is missing"),
        (under_root({"s": 0}, {"s": 1, "c": [{"s": 5}]}), "tree.root.c[1].c[0].s is 5"),
        (under_root({"s": -1}), "tree.root.c[0].s is -1"),
        (under_root({"s": True}), "tree.root.c[0].s is true"),
        (under_root({"s": "kick"}), "0 (kick)"),
        (under_root({"s": 0, "k": True}), "tree.root.c[0].k is true"),
        (under_root({"s": 0, "k": 2.5}), "tree.root.c[0].k is 2.5"),
        (under_root(*({"s": s % 5} for s in range(6))), "tree.root.c[5] is a second kick"),
        pytest.param(chain(501), "c[0]×501 is too deep; a phrase holds at most 500", id="501"),
        pytest.param(chain(100_000), "at most 500 cells", id="100000"),
    ],
)
def test_a_refusal_names_the_cause_and_the_place(read, content, words):
    with pytest.raises(ScoreError, match=r"score\.json") as refusal:
        read(content)
    assert words in str(refusal.value)


def test_a_newer_format_is_refused_before_anything_in_it_is_judged(read):
    with pytest.raises(NewerFormatError, match="format 3"):
        read({"format": 3, "params": {"bpm": 999}, "tree": "packed"})


def test_what_is_not_a_file_is_refused_without_being_read(tmp_path):
    with pytest.raises(ScoreError, match="is a folder"):
        read_score(tmp_path)
    with pytest.raises(ScoreError, match="cannot read"):
        read_score(tmp_path / "missing.json")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        with pytest.raises(ScoreError, match="pipe or a device"):
            read_score(tmp_path / "pipe")


def test_a_file_over_64_mb_is_refused(tmp_path):
    with (path := tmp_path / "large.json").open("wb") as file:
        file.truncate(64 * 2**20 + 1)
    with pytest.raises(ScoreError, match="64 MB"):
        read_score(path)


def opens_or_is_refused(read, content):
    try:
        score = read(content)
    except ScoreError as error:
        assert "score.json" in str(error) and "\n" not in str(error)
    else:
        again = read(score_bytes(score))
        assert (weights(again.tree), again.settings) == (weights(score.tree), score.settings)


VALID = score_bytes(Score(groove_and_fill()))
keys = st.sampled_from(["toy", "tree", "root", "n", "s", "k", "c", "params", "strips", "sample"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 5) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@given(st.binary())
def test_any_bytes_give_a_score_or_a_clear_error(read, content):
    opens_or_is_refused(read, content)


@settings(max_examples=200)
@given(st.integers(0, len(VALID)), st.integers(0, 12), st.binary(max_size=3))
def test_a_spliced_file_gives_a_score_or_a_clear_error(read, at, length, patch):
    opens_or_is_refused(read, VALID[:at] + patch + VALID[at + length :])


@settings(max_examples=300)
@given(st.data(), values)
def test_any_value_in_any_place_gives_a_score_or_a_clear_error(read, data, value):
    document = json.loads(VALID)
    document["params"]["strips"]["kick"]["sample"] = "kick.wav"
    places = list(slots(document))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = value
    opens_or_is_refused(read, document)
