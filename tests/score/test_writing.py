import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles import PossiblesError
from possibles.engine.score import (
    RANGES,
    Layer,
    Score,
    ScoreError,
    Settings,
    Strip,
    read_score,
    score_bytes,
    write_score,
)
from possibles.engine.tree import MAX_DEPTH, MAX_MOTIFS, MAX_WEIGHT, ROOT, Motifs, Tree
from support.trees import tree_of, trees, weights


def numbers(*names):
    return {name: st.floats(*RANGES[name]) for name in names}


strips = st.builds(Strip, mute=st.booleans(), **numbers("gain", "pan"))
all_settings = st.builds(
    Settings,
    cells_per_beat=st.integers(2, 4),
    cells_per_bar=st.integers(1, 64),
    layers=st.tuples(st.builds(Layer, strips=st.tuples(*[strips] * 4))),
    **numbers("bpm", "bias", "master", "drive", "glue", "reverb"),
)


def as_the_browser_nests_it(tree, node=ROOT):
    found = {"s": None if node == ROOT else tree.symbol(node), "k": tree.count(node)}
    branches = [as_the_browser_nests_it(tree, child) for child in tree.children(node)]
    return found | {"c": branches} if branches or node == ROOT else found


def with_sample(sample):
    return Score(settings=Settings().set("sample", sample, 0))


def sample_entry(path):
    return json.loads(path.read_bytes())["params"]["strips"]["kick"]["sample"]


@given(trees(), all_settings, st.integers(0, 2**40))
def test_any_score_survives_a_round_trip(tmp_path_factory, tree, settings, events):
    path, tree.events = tmp_path_factory.getbasetemp() / "trip.json", events
    write_score(Score(tree, settings), path)
    score = read_score(path)
    assert weights(score.tree) == weights(tree)
    assert (score.settings, score.tree.events, score.notices) == (settings, events, [])


@given(trees(), st.sampled_from([9, 10, 100, 1001, 90_000, 999_999, MAX_WEIGHT]))
def test_any_tree_is_written_as_the_browser_nests_it(tree, weight):
    tree.weigh(tree.plant(ROOT, 2), weight)
    assert json.loads(score_bytes(Score(tree)))["tree"]["root"] == as_the_browser_nests_it(tree)


def test_a_file_has_every_key_of_the_browsers_with_ours_beside_them():
    strip = {"gain": 1, "mute": False, "pan": 0}
    strips = dict.fromkeys(["kick", "snare", "cowbell", "crash", "rest"], strip)
    assert json.loads(score_bytes(Score())) == {
        "toy": "possibles",
        "format": 1,
        "params": {
            "bpm": 120,
            "bias": 0,
            "cells_per_beat": 2,
            "cells_per_bar": 8,
            "strips": strips,
        },
        "tree": {"n": 0, "root": {"s": None, "k": 0, "c": []}},
        "fx": {"master": 0.9, "drive": 0, "glue": 0.65, "reverb": 0.15},
    }
    assert b'\n    "bpm": 120,\n' in score_bytes(Score())


def test_a_phrase_500_cells_deep_is_saved_and_opened(tmp_path):
    tree = tree_of([cell % 5 for cell in range(MAX_DEPTH)], [0, 0])
    write_score(Score(tree), tmp_path / "deep.json")
    assert weights(read_score(tmp_path / "deep.json").tree) == weights(tree)


def test_the_largest_tree_opens_again_and_one_more_motif_is_refused(tmp_path):
    row = np.arange(MAX_MOTIFS + 1, dtype=np.int32)
    parent, symbol = np.maximum(row - 1, 0) // 2, (row % 2).astype(np.int8)
    tree, path = Tree(Motifs(parent, symbol, np.full_like(row, MAX_WEIGHT))), tmp_path / "all.json"
    write_score(Score(tree), path)
    before, after = tree.motifs(), read_score(path).tree.motifs()
    for column in ("parent", "symbol", "count"):
        assert np.array_equal(getattr(before, column), getattr(after, column))
    path.write_bytes(path.read_bytes().replace(b'"c":[', b'"c":[{"s":4},', 1))
    with pytest.raises(ScoreError, match="1,000,001 motifs"):
        read_score(path)


@pytest.mark.parametrize("entry", ["kit/bass drum é.wav", "../kit/kick.wav", "./~/kick.wav"])
def test_a_score_finds_its_samples_after_they_move_together(tmp_path, entry):
    (tmp_path / "old/songs").mkdir(parents=True)
    sample = Path(os.path.normpath(tmp_path / "old/songs" / entry))
    write_score(with_sample(sample), tmp_path / "old/songs/a.json")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert sample_entry(tmp_path / "new/songs/a.json") == entry
    found = read_score(tmp_path / "new/songs/a.json").settings.strips[0].sample
    assert found == tmp_path / "new" / sample.relative_to(tmp_path / "old")


def test_without_a_folder_a_sample_is_named_in_full(tmp_path):
    assert (tmp_path / "k.wav").as_posix().encode() in score_bytes(with_sample(tmp_path / "k.wav"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX file names and links")
class TestOnPosix:
    def test_a_folder_reached_by_a_link_keeps_its_samples_relative(self, tmp_path):
        (tmp_path / "far/songs").mkdir(parents=True)
        (link := tmp_path / "link").symlink_to(tmp_path / "far/songs")
        write_score(with_sample(link / "kick.wav"), link / "a.json")
        assert sample_entry(link / "a.json") == "kick.wav"

    def test_a_sample_whose_name_is_not_unicode_is_saved_and_found(self, tmp_path):
        sample = tmp_path / os.fsdecode(b"caf\xe9 100%.wav")
        write_score(with_sample(sample), tmp_path / "a.json")
        assert read_score(tmp_path / "a.json").settings.strips[0].sample == sample

    def test_saving_follows_a_link_and_keeps_the_files_mode(self, tmp_path):
        (real := tmp_path / "real.json").touch(0o640)
        (link := tmp_path / "link.json").symlink_to(real)
        write_score(Score(tree_of([1])), link)
        assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
        assert len(read_score(real).tree) == 1

    def test_saving_never_replaces_a_pipe(self, tmp_path):
        os.mkfifo(pipe := tmp_path / "pipe")
        with pytest.raises(PossiblesError, match="pipe"):
            write_score(Score(), pipe)
        assert pipe.is_fifo()


def test_saving_where_there_is_no_folder_is_a_clear_error(tmp_path):
    with pytest.raises(PossiblesError, match="cannot write"):
        write_score(Score(), tmp_path / "nowhere" / "a.json")
