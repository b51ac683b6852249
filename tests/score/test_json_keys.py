"""Keys given twice, and keys that we do not know."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.score import ScoreError, score_bytes
from possibles.engine.score.reading import DEFAULT_FILE, parse_score

AWKWARD = st.text('sck:"\\{}[],é \n', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers(-(10**40), 10**40) | st.floats(-1e300, 1e300) | AWKWARD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
    max_leaves=6,
)
PLACES = [(), ("params",), ("params", "strips"), ("params", "strips", "snare"), ("fx",), ("tree",)]


def read(text):
    return parse_score(text.encode(), DEFAULT_FILE)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('{"params": {"bpm": 90,\n"bpm": 91}, "tree": {}}', "params.bpm is given twice (line 2)"),
        ('{"tree": {"c": [{"s": 0}]}, "tree": {}}', ": tree is given"),
        ('{"c": [{"s": 0}, {"s": 1, "c": [{"s": 2}], "c": []}]}', ": c[1].c is given"),
        ('{"tree": {"root": {"c": [{"s": 0, "\\u0073": 1}]}}}', "tree.root.c[0].s is given"),
        ('{"tree": {}, "a": [[], {"x": "\\u003a\\\\", "x": "\\u003a"}]}', ": a[1].x is given"),
        ('{"c": [{"s": 0, "note": {"x": 1, "x": 2}}]}', "c[0].note.x is given"),
        ('{"c":[' + '{"s":0,"c":[' * 499 + '{"s":0,"s":1}' + "]}" * 500, "c[0]×500.s is given"),
    ],
    ids=range(7),
)
def test_a_key_given_twice_is_refused_with_its_place(text, place):
    with pytest.raises(ScoreError, match=re.escape(place)):
        read(text)


@given(st.lists(st.tuples(st.sampled_from(PLACES), AWKWARD, VALUES), max_size=6), st.booleans())
def test_unknown_keys_come_back_as_they_were(additions, is_ascii):
    document = json.loads(score_bytes(read('{"c": [{"s": 1}]}')))
    for place, key, value in additions:
        record = document
        for step in place:
            record = record[step]
        record[key] = value
    score = read(json.dumps(document, ensure_ascii=is_ascii))
    assert json.loads(written := score_bytes(score)) == document
    assert score_bytes(read(written.decode())) == written
    assert len(score.notices) == bool(additions)


@pytest.mark.parametrize("value", ["[" * 1000 + "]" * 1000, "1" * 60, "0.10000000000000000001"])
@pytest.mark.parametrize(
    "form", ['{"x": %s, "c": [{"s": 1}]}', '{"x": %s, "root": {}}', '{"tree": {"x": %s}}']
)
def test_an_unknown_value_keeps_its_spelling_beside_a_bare_tree_too(form, value):
    assert f'"x": {value}\n'.encode() in score_bytes(read(form % value))


def test_unknown_keys_travel_with_their_strip():
    score = read('{"params": {"strips": {"kick": {"colour": "red"}}}, "tree": {}}')
    score.settings = score.settings.set("strips", score.settings.strips[::-1], layer=0)
    strips = json.loads(score_bytes(score))["layers"][0]["strips"]
    assert (strips[3]["colour"], "colour" in strips[0]) == ("red", False)
