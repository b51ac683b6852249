"""Two windows on one session."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from possibles.engine import sessions
from possibles.engine.score import Score, write_score
from possibles.engine.sessions import Session, SessionError, autosave, find_score, locks
from possibles.engine.sessions.folder import Folder
from possibles.engine.sessions.locks import holding
from possibles.engine.tree import ROOT
from support.trees import tree_of, weights

FIRST_WINDOW = """
import time
from possibles.engine.sessions import Session
with Session.open() as session:
    print(flush=True)
    while not session.wanted:
        time.sleep(0.01)
    session.score.tree.plant(0, 3)
"""


def names():
    return sorted(listing.name for listing in sessions.list_sessions())


def test_the_second_window_carries_on_in_a_copy(window):
    first, second = window(), window()
    assert (first.copy_of, second.copy_of, second.name) == (None, "default", "default copy")
    first.score.tree.plant(ROOT, 1)
    second.score.tree.plant(ROOT, 2)
    first.close()
    second.close()
    for session in (first, second):
        assert weights(find_score(None, session.name).tree) == weights(session.score.tree)


def test_an_untouched_copy_leaves_nothing_behind(window, home):
    window()
    before = set(home.rglob("*"))
    window().close()
    assert set(home.rglob("*")) == before


def test_a_copy_of_a_file_session_cannot_be_mistaken_for_it(window, tmp_path):
    write_score(Score(tree_of([1])), path := tmp_path / "a.json")
    first, second = window(path=path), window(path=path)
    assert (second.copy_of, second.path, len(second.score.tree)) == (first.name, None, 1)
    first.close()
    with second, second.take_over() as original:
        assert original.path == path


def test_of_many_windows_at_once_exactly_one_keeps_the_session():
    with ThreadPoolExecutor(6) as pool:
        opened = list(pool.map(lambda _: Session.open(), range(6)))
    for session in opened:
        session.close()
    assert [session.copy_of for session in opened].count(None) == 1
    assert len({session.name for session in opened}) == 6


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_take_over_gets_the_first_windows_last_edit(window, is_edited):
    with subprocess.Popen([sys.executable, "-c", FIRST_WINDOW], stdout=subprocess.PIPE) as first:
        try:
            first.stdout.readline()
            copy = window()
            if is_edited:
                copy.score.tree.plant(ROOT, 2)
            with copy, copy.take_over() as session:
                assert (session.name, session.copy_of, session.wanted) == ("default", None, False)
                assert session.score.tree.child(ROOT, 3) and not session.score.tree.child(ROOT, 2)
                assert len(session.notices) == is_edited
            assert first.wait(20) == 0
        finally:
            first.kill()
    assert names() == ["default", "default copy"][: 1 + is_edited]


def test_a_window_with_a_stuck_screen_still_hands_over(window, monkeypatch):
    monkeypatch.setattr(autosave, "HAND_OVER_S", 0.1)
    stuck, copy = window(), window()
    stuck.score.tree.plant(ROOT, 3)
    with copy, copy.take_over() as session:
        assert stuck.wanted and session.score.tree.child(ROOT, 3)
        stuck.score.tree.plant(ROOT, 2)
        stuck.close()
    assert not find_score(None, None).tree.child(ROOT, 2)
    assert find_score(None, stuck.name).tree.child(ROOT, 2)


def test_an_unanswered_take_over_fails_clearly_and_is_withdrawn(window, monkeypatch):
    monkeypatch.setattr(locks, "TAKE_OVER_S", 0.1)
    with holding(Folder("default")) as suspended:
        copy = window()
        with pytest.raises(SessionError, match="did not let go"):
            copy.take_over()
        assert not suspended.is_asked_for()
    copy.score.tree.plant(ROOT, 2)
    copy.close()
    assert find_score(None, copy.name).tree.child(ROOT, 2)


def test_commands_that_change_an_open_session_refuse_and_readers_work(window):
    window("other").close()
    with window() as session:
        session.remember("cut")
    window()
    for change in (
        lambda: sessions.forget("default"),
        lambda: sessions.restore("default"),
        lambda: sessions.delete("default"),
        lambda: sessions.rename("default", "new"),
        lambda: sessions.rename("other", "default"),
    ):
        with pytest.raises(SessionError, match="default is open in a window"):
            change()
    assert len(find_score(None, None).tree) == 15
    assert {row.name: row.is_open for row in sessions.list_sessions()} == {
        "default": True,
        "other": False,
    }
