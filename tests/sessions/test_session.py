import os
import sys
import time
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.score import Score, Settings, read_score, write_score
from possibles.engine.sessions import (
    Session,
    SessionError,
    autosave,
    find_score,
    forget,
    history,
    list_history,
    list_sessions,
    restore,
)
from possibles.engine.sessions.names import checked, names_near
from possibles.engine.tree import ROOT, Tree
from support.trees import groove_and_fill, tree_of, weights, write


def test_a_new_session_starts_from_groove_and_fill(window):
    session = window()
    assert weights(session.score.tree) == weights(groove_and_fill())
    assert (session.name, session.title, session.path) == ("default", "default", None)
    assert session.saved and not (session.notices or session.trouble or session.differs_from_file)


def test_each_kind_of_change_reaches_the_disk_unannounced(window, until):
    session = window("live")
    score = session.score
    for change in (
        lambda: score.tree.plant(ROOT, 3),
        lambda: setattr(score, "settings", score.settings.set("mute", True, 2)),
        lambda: setattr(score.tree, "events", 7),
        lambda: setattr(score, "tree", Tree(events=7)),
    ):
        change()
        until(lambda: session.saved)
        found = find_score(None, "live")
        assert (weights(found.tree), found.settings) == (weights(score.tree), score.settings)
        assert found.tree.events == score.tree.events


def test_closing_saves_a_phrase_500_cells_deep_and_may_be_repeated(window):
    session = window()
    write(session.score.tree, [3] * 500)
    session.close()
    session.close()
    assert weights(window().score.tree) == weights(session.score.tree)


def test_nothing_is_written_while_nothing_changes(window, stored):
    window().close()
    before = {path: path.stat().st_mtime_ns for path in [stored(), *stored().rglob("*")]}
    with window():
        time.sleep(3 * autosave.POLL_S)
    assert {path: path.stat().st_mtime_ns for path in [stored(), *stored().rglob("*")]} == before


def test_reading_makes_nothing(home):
    assert len(find_score(None, None).tree) == 15
    assert list_sessions() == list_history(None) == []
    assert not home.exists()


def test_a_mistyped_name_is_not_read_as_a_new_session(window):
    window("Friday set")
    with pytest.raises(SessionError, match="no session fryday set; did you mean Friday set"):
        find_score(None, "fryday set")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_session_files_are_private_whatever_the_umask(window, home):
    umask = os.umask(0)
    try:
        session = window()
        session.remember("cut")
        session.close()
        window()
    finally:
        os.umask(umask)
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in [home, *home.rglob("*")]}
    assert modes == {(True, 0o700), (False, 0o600)}


@pytest.mark.parametrize(
    "name",
    [
        *("", " ", ".", "..", "../x", "a/b", "a\\b", "C:x", "a."),
        *("a\0", "a\nb", "\x1b[2J", "\udce9", "NUL", "com1.json", "x" * 61),
    ],
)
def test_a_name_that_some_system_would_misread_is_refused(name, home):
    with pytest.raises(SessionError):
        Session.open(name)
    assert not home.exists()


@pytest.mark.parametrize("name", ["Été à Köln", "ドラム 2", "v1.2 (live)", "🥁" * 60])
def test_a_name_is_one_session_in_any_case_or_composition(window, name):
    with window(name) as session:
        session.score.tree = tree_of([2])
    again = window(unicodedata.normalize("NFD", name.upper()))
    assert (again.name, len(again.score.tree)) == (name, 1)
    assert again.answers_to(name.lower()) and not again.answers_to("other")


@given(st.text(max_size=80) | st.sampled_from(["con", "ΐ" * 70, "🥁" * 70]), st.booleans())
def test_any_text_yields_good_names(text, is_copy):
    names = names_near(text, " copy" * is_copy)
    for name in (next(names), next(names)):
        assert checked(name) == name


def test_an_adopted_score_takes_a_free_name_and_never_the_default():
    for expected in ("default 2", "default 3"):
        with Session.adopt(Score(tree_of([1]), notices=["Learnt."]), "default") as session:
            assert (session.name, session.notices) == (expected, ["Learnt."])
        assert weights(find_score(None, expected).tree) == {(1,): 1}


def test_an_import_keeps_what_was_there_and_ties_nothing(window, tmp_path):
    write_score(Score(tree_of([1]), Settings(bpm=90)), path := tmp_path / "a.json")
    window("set").close()
    session = window("set", path)
    assert (len(session.score.tree), session.score.settings.bpm, session.path) == (1, 90, None)
    assert [(entry.reason, entry.motifs) for entry in list_history("set")] == [("import", 15)]
    assert len(find_score(None, "set").tree) == 1


def test_a_forget_lasts_keeps_the_settings_and_can_be_undone(window):
    with window() as session:
        session.score.settings = Settings(bpm=90)
    forget(None)
    forget(None)
    with window() as session:
        assert (len(session.score.tree), session.score.settings.bpm) == (0, 90)
    assert restore(None).reason == "forget"
    assert weights(find_score(None, None).tree) == weights(groove_and_fill())
    assert [entry.reason for entry in list_history(None)] == ["restore", "forget"]


def test_a_burst_of_cuts_is_bounded_and_spares_the_state_before_a_forget(window, until):
    session = window()
    session.remember("forget")
    tree = session.score.tree = tree_of([0] * 100)
    for cut, node in enumerate(reversed(tree.path(write(tree, [0] * 100)))):
        session.remember("cut")
        tree.unlink(node)
        if cut == 50:
            until(lambda: session.saved)
    session.close()
    *cuts, oldest = list_history(None)
    assert [len(read_score(entry.path).tree) for entry in cuts] == list(range(1, 31))
    assert weights(read_score(oldest.path).tree) == weights(groove_and_fill())


def test_the_history_is_bounded_in_bytes(window, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 4000)
    for _ in range(6):
        with window() as session:
            session.remember("forget")
    assert 2000 < sum(entry.path.stat().st_size for entry in list_history(None)) <= 4000
    assert list_history(None)[0].number == 6
