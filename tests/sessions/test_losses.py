"""Nothing that a player made is lost in silence."""

import json
import shutil
import sys
import threading
import time

import pytest

from possibles.engine import notices, sessions
from possibles.engine.score import Score, Settings, read_score, score_bytes, write_score
from possibles.engine.sessions import Session, SessionError, find_score, list_history, saver
from possibles.engine.sessions.folder import Folder
from possibles.engine.sessions.locks import Lock
from possibles.engine.tree import ROOT
from support.trees import tree_of, weights

TITLED = '{"title": [{"s": 123456789012345678901234567890}], "tree": {"c": [{"s": 1}]}}'


@pytest.fixture
def song(tmp_path):
    (path := tmp_path / "song.json").write_text(TITLED)
    return path


@pytest.mark.parametrize("is_tied", [True, False])
@pytest.mark.parametrize("theirs", [b'{"c": [{"s": 3},]}', b"\xff\0", b'{"c": [{"s": 3, "x": 1}]}'])
def test_the_bytes_that_a_save_replaces_are_in_the_history(song, window, is_tied, theirs):
    session = window(path=song) if is_tied else window()
    song.write_bytes(theirs)
    session.save_as(song)
    [entry] = list_history(session.name)
    assert (entry.path.read_bytes(), entry.motifs) == (theirs, 1 if b"x" in theirs else None)
    assert weights(read_score(song).tree) == weights(session.score.tree)


def test_a_file_is_not_replaced_until_its_bytes_are_kept(song, window, stored):
    session = window()
    (stored() / "history").write_text("a file where the folder should be")
    with pytest.raises(SessionError, match="was not replaced"):
        session.save_as(song)
    assert song.read_text() == TITLED


def test_an_unreadable_state_is_refused_until_it_is_mended(song, window):
    song.write_text('{"c": [{"s": 3},]}')
    with window() as session:
        session.save_as(song)
    with pytest.raises(SessionError, match=r"state 1 cannot be restored.*line 1"):
        sessions.restore(None)
    assert len(find_score(None, None).tree) == 15
    list_history(None)[0].path.write_text('{"c": [{"s": 3}]}')
    assert sessions.restore(None).motifs == 1


def test_a_replaced_score_is_restored_with_its_samples(song, window):
    write_score(Score(settings=Settings().set("sample", song.with_name("k.wav"), 0)), song)
    with window() as session:
        session.save_as(song)
    sessions.restore(None)
    assert find_score(None, None).settings.strips[0].sample == song.with_name("k.wav")


def test_no_run_of_saves_pushes_out_a_forget(song, window):
    session = window()
    session.remember("forget")
    for bpm in range(60, 92):
        session.score.settings = Settings(bpm)
        session.save_as(song)
    assert [entry.reason for entry in list_history(None)] == ["save"] * 30 + ["forget"]


def test_unknown_keys_outlast_import_forget_restore_and_a_stale_spare(song, window, stored):
    def title(score):
        return json.loads(score_bytes(score))["title"]

    window().close()
    stale, expected = (stored() / "spare.json").read_bytes(), json.loads(TITLED)["title"]
    window("default", song).close()
    (stored() / "spare.json").write_bytes(stale)
    sessions.forget(None)
    assert title(find_score(None, None)) == expected
    assert list_history(None)[0].motifs == sessions.restore(None).motifs == 1
    session = window()
    assert session.notices == ["Unknown keys are kept, but do nothing: title."]
    session.save_as(song)
    assert title(read_score(song)) == expected and not list(stored().glob("damaged-*"))


posix = pytest.mark.skipif(sys.platform == "win32", reason="it lets nobody remove a held lock")


@posix
@pytest.mark.parametrize("at_exit", [False, True])
@pytest.mark.parametrize(
    "gone", ["", "data/locks", "data/sessions/default", "data/sessions/default/score.json"]
)
def test_what_is_removed_while_it_runs_is_written_again(window, home, stored, until, gone, at_exit):
    session = window()
    session.score.tree = tree_of([2])
    until(lambda: session.saved)
    (home / gone).rename(home.with_name("bin"))
    if at_exit:
        session.close()
    else:
        until(lambda: Lock(Folder(None)).is_taken() and (stored() / "score.json").exists())
    assert weights(read_score(stored() / "score.json").tree) == {(2,): 1}
    assert session.copy_of is None


@posix
def test_a_removed_session_that_cannot_be_written_again_is_rescued(window, home, until):
    session = window()
    with session._saver._saving:
        shutil.rmtree(home / "data")
        (home / "data").write_text("a file where the folder should be")
    until(lambda: session.trouble)
    assert not session.saved
    with pytest.raises(SessionError, match="its score is in"):
        session.close()
    assert [len(read_score(path).tree) for path in home.glob("state/*rescued*")] == [15]


@posix
def test_a_window_that_lost_its_lock_yields_to_the_one_that_came(window, home, until):
    first = window()
    first.score.tree = tree_of([2])
    with first._saver._saving:
        shutil.rmtree(home / "data")
        second = window()
    until(lambda: first.copy_of and first.saved)
    assert list(notices.take()) == ["default was used elsewhere, so this is default copy."]
    assert second.copy_of is None and Lock(Folder(None)).is_taken()
    assert [len(find_score(None, name).tree) for name in (None, first.name)] == [15, 1]


def test_a_bug_in_the_autosave_is_said_once_and_it_keeps_trying(window, until, monkeypatch, bugs):
    session, tries = window(), []
    with monkeypatch.context() as patch:
        patch.setattr(saver, "score_bytes", lambda _: tries.append(1) or 1 / 0)
        session.score.tree.plant(ROOT, 3)
        until(lambda: len(tries) > 1)
        assert not session.saved and "ZeroDivisionError" in session.trouble
    until(lambda: session.saved and not session.trouble)
    assert len(list(notices.take())) == bugs().count("Traceback") == 1


def test_closing_does_not_wait_for_a_disk_that_hangs(window, monkeypatch, home):
    session, freed = window(), threading.Event()
    monkeypatch.setattr(saver, "STUCK_S", 0.1)
    monkeypatch.setattr(saver, "write_private", lambda *_: freed.wait(60))
    session.score.tree = tree_of([2])
    started_s = time.monotonic()
    try:
        with pytest.raises(SessionError, match=r"does not answer.*its score is in"):
            Session.close(session)
        assert time.monotonic() - started_s < 30
    finally:
        freed.set()
        session._autosave._ended.result()
    assert [len(read_score(path).tree) for path in home.glob("state/*rescued*")] == [1]
