import shutil

import pytest

from possibles.engine.score import Score, ScoreError, Settings, read_score, write_score
from possibles.engine.sessions import Session, find_score, list_history, list_sessions
from possibles.engine.tree import ROOT
from support.trees import tree_of, weights


@pytest.fixture
def song(tmp_path):
    (path := tmp_path / "songs" / "song.json").parent.mkdir()
    path.write_text('{"c": [{"s": 1}]}')
    return path


@pytest.fixture
def edited(song, window):
    with window(path=song) as session:
        session.score.tree.plant(ROOT, 2)
    return song


def test_a_file_is_a_session_of_its_own_and_changes_only_on_save(song, window):
    before, session = song.read_bytes(), window(path=song)
    assert (session.title, session.path, session.differs_from_file) == ("song.json", song, False)
    session.score.tree.plant(ROOT, 2)
    assert session.differs_from_file
    session.close()
    assert song.read_bytes() == before
    assert len(find_score(None, None).tree) == 15
    assert len(find_score(song, None).tree) == 1


def test_unsaved_changes_are_there_next_time_by_path_or_by_name(edited, window, monkeypatch):
    monkeypatch.chdir(edited.parent)
    for way in ({"path": edited.relative_to(edited.parent)}, {"name": "song.json"}):
        with window(**way) as session:
            assert (len(session.score.tree), session.path) == (2, edited)
            assert session.differs_from_file and "not saved to song.json" in session.notices[0]
    assert len(list_sessions()) == 1


def test_saving_to_the_tied_file_makes_the_two_agree(edited, window, tmp_path):
    with window(path=edited) as session:
        session.save_as(tmp_path / "other.json")
        assert session.differs_from_file and session.path == edited
        session.save_as(edited)
        assert not session.differs_from_file
    assert len(read_score(edited).tree) == len(read_score(tmp_path / "other.json").tree) == 2
    session = window(path=edited)
    assert not (session.differs_from_file or session.notices)
    assert [(entry.reason, entry.motifs) for entry in list_history(session.name)] == [("save", 1)]


def test_an_undone_edit_no_longer_differs(song, window, until):
    session = window(path=song)
    session.score.tree.unlink(session.score.tree.plant(ROOT, 2))
    until(lambda: session.saved)
    assert not session.differs_from_file


@pytest.mark.parametrize("by_name", [False, True])
def test_a_changed_file_wins_and_unsaved_changes_go_to_the_history(edited, window, by_name):
    write_score(Score(tree_of([3])), edited)
    assert weights(find_score(None, "song.json").tree) == {(3,): 1}
    session = window("song.json") if by_name else window(path=edited)
    assert weights(session.score.tree) == {(3,): 1} and not session.differs_from_file
    assert "history" in session.notices[0]
    [entry] = list_history(session.name)
    assert weights(read_score(entry.path).tree) == {(1,): 1, (2,): 1}


def test_a_changed_file_opens_quietly_if_nothing_was_unsaved(song, window):
    window(path=song).close()
    write_score(Score(tree_of([3])), song)
    session = window(path=song)
    assert weights(session.score.tree) == {(3,): 1}
    assert session.notices == list_history(session.name) == []


def test_a_save_keeps_what_something_else_wrote_to_the_file(song, window):
    with window(path=song) as session:
        write_score(Score(tree_of([3])), song)
        session.save_as(song)
    assert weights(read_score(list_history(session.name)[0].path).tree) == {(3,): 1}


def test_two_files_of_one_name_are_two_sessions(edited, window, tmp_path):
    write_score(Score(tree_of([3])), other := tmp_path / edited.name)
    second, first = window(path=other), window(path=edited)
    assert (len(first.score.tree), len(second.score.tree)) == (2, 1)
    assert first.name != second.name and first.copy_of is second.copy_of is None
    assert first.answers_to(path=edited) and not first.answers_to(path=other)


def test_a_session_outlives_its_file(edited, window):
    edited.unlink()
    with pytest.raises(ScoreError, match=r"session song\.json has its last state"):
        Session.open(path=edited)
    session = window("song.json")
    assert len(session.score.tree) == 2 and session.differs_from_file and session.notices
    session.save_as(edited)
    assert len(read_score(edited).tree) == 2


@pytest.mark.parametrize("name", [None, "set"])
def test_a_broken_file_leaves_no_session(song, name):
    song.write_text("{")
    with pytest.raises(ScoreError):
        Session.open(name, song)
    assert list_sessions() == []


def test_a_saved_file_and_its_samples_can_move_together(song, window, tmp_path):
    with window(path=song) as session:
        session.score.settings = Settings().set("sample", song.parent / "kit" / "k.wav", 0)
        session.save_as(song)
    shutil.move(song.parent, tmp_path / "moved")
    settings = window(path=tmp_path / "moved" / song.name).score.settings
    assert settings.strips[0].sample == tmp_path / "moved" / "kit" / "k.wav"
