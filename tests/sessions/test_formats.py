"""Sessions of both formats. `format_1/` is a home folder as commit e8930e8 wrote it."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from possibles.engine import sessions
from possibles.engine.preferences import read_preferences
from possibles.engine.score import Layer, Strip, read_score, score_bytes
from support.trees import groove_and_fill, tree_of, weights

HATS = Layer("hats", (Strip(voice="hat", velocity=60),), bias=0.5)


def add_hats(score):
    layers = (*score.settings.layers, HATS)
    score.replace([*score.trees, tree_of([0, 0, 4])], replace(score.settings, layers=layers))


@pytest.fixture
def old_home(home):
    return shutil.copytree(Path(__file__).parent / "format_1", home, copy_function=shutil.copy)


@pytest.fixture
def song(tmp_path):
    (path := tmp_path / "song.json").write_text('{"c": [{"s": 1}]}')
    return path


def test_stored_sessions_history_and_cue_keys_open_whole(old_home, window):
    assert {info.name for info in sessions.list_sessions()} == {"default", "Verse"}
    assert sessions.cues() == {5: "Verse", 9: "default"}
    assert [(e.reason, e.motifs) for e in sessions.list_history("verse")] == [("import", 15)]
    verse = window("verse").score
    assert (weights(verse.tree), verse.tree.events) == ({(2,): 3, (2, 4): 1, (3,): 1}, 3)
    assert (verse.settings.cells_per_bar, verse.settings.rest.gain) == (12, 0.5)
    assert (verse.settings.strips[0].sample.name, verse.settings.strips[0].note) == (
        "kick.wav",
        None,
    )
    assert sessions.restore(None).reason == "forget"
    score = window().score
    assert (weights(score.tree), score.settings.bpm) == (weights(groove_and_fill()), 97.5)
    assert (score.settings.strips[1].pan, score.settings.strips[3].mute) == (-0.5, True)


def test_a_stored_score_is_written_again_byte_for_byte(old_home):
    paths = [path for path in old_home.rglob("*.json") if path.stem not in ("about", "cues")]
    assert len(paths) == 6
    for path in paths:
        stored = path.read_text().replace("/samples/", Path(path.anchor).as_posix() + "samples/")
        assert score_bytes(read_score(path)).decode() == stored


def test_a_stored_config_opens_whole(old_home):
    found = read_preferences()
    assert (found.theme, found.midi_channel, found.mistakes) == ("light", 3, ())
    assert (found.midi_notes, found.keys["write_kick"]) == ({"kick": 35, "crash": 57}, "q")


def test_a_stored_session_gains_a_layer_and_loses_nothing(old_home, window):
    with window("verse") as session:
        add_hats(session.score)
    again = window("verse").score
    assert (again.motifs, again.settings.layers[1], again.settings.rest.gain) == (6, HATS, 0.5)
    assert (again.settings.strips[0].sample.name, again.notices) == ("kick.wav", [])


def test_forget_empties_every_tree_and_restore_brings_them_back(window):
    with window() as session:
        add_hats(session.score)
    assert sessions.forget(None).motifs == 18
    empty = sessions.find_score(None, None)
    assert (empty.motifs, empty.settings.layers) == (0, (Layer(), HATS))
    assert sessions.restore(None).motifs == 18
    assert score_bytes(sessions.find_score(None, None)) == score_bytes(session.score)


def test_a_state_is_remembered_while_any_tree_holds_something(window):
    with window() as session:
        add_hats(session.score)
        session.score.tree = tree_of()
        session.remember("forget")
    assert [entry.motifs for entry in sessions.list_history(None)] == [3]


def test_a_layered_file_is_imported_with_its_layers(window, tmp_path):
    add_hats((session := window()).score)
    session.save_as(tmp_path / "a.json")
    assert score_bytes(window("new", tmp_path / "a.json").score) == score_bytes(session.score)


def test_a_save_is_an_upgrade_only_over_format_1_and_keeps_the_old_file(song, window, tmp_path):
    before, session = song.read_bytes(), window(path=song)
    assert not session.would_upgrade(song)
    add_hats(session.score)
    (other := tmp_path / "other.json").write_text('{"name": "a package"}')
    paths = song, other, tmp_path, tmp_path / "new.json"
    assert list(map(session.would_upgrade, paths)) == [True, False, False, False]
    session.save_as(song)
    assert (json.loads(song.read_bytes())["format"], session.would_upgrade(song)) == (2, False)
    assert sessions.list_history(session.name)[0].path.read_bytes() == before


def test_a_file_is_a_sessions_own_until_another_hand_changes_it(song, window, tmp_path):
    tied, plain, saved = window(path=song), window(), tmp_path / "saved.json"
    shutil.copy(song, saved)
    assert list(map(tied.is_own_unchanged_file, (song, saved))) == [True, False]
    assert not plain.is_own_unchanged_file(saved)
    for session, path in (tied, song), (plain, saved):
        add_hats(session.score)
        session.save_as(path)
        assert session.is_own_unchanged_file(path)
        path.write_bytes(path.read_bytes() + b"\n")
        assert not session.is_own_unchanged_file(path)
        path.unlink()
        assert not session.is_own_unchanged_file(path)
