import errno
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from possibles import PossiblesError
from possibles.engine.score import Score, read_score, write_score
from possibles.engine.sessions import Session, SessionError, find_score, list_history
from possibles.engine.tree import ROOT, Tree
from support.trees import random_tree, tree_of, weights

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, limits and POSIX modes")


@contextmanager
def full_disk(room_bytes=100):
    """Writes fail part of the way through, for root too."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    """Nothing under `folder` can be made or opened to write. Modes would not stop root."""

    def refusing(call):
        def refuse(path, *arguments, **keywords):
            is_read = call.__name__ == "open" and not arguments[0] & (os.O_WRONLY | os.O_RDWR)
            if Path(path).is_relative_to(folder) and not is_read:
                raise OSError(errno.EROFS, os.strerror(errno.EROFS))
            return call(path, *arguments, **keywords)

        return refuse

    with pytest.MonkeyPatch.context() as patch:
        for name in ("open", "mkdir", "rename", "replace", "unlink"):
            patch.setattr(os, name, refusing(getattr(os, name)))
        yield


@pytest.fixture
def written(window):
    """A closed default session with a tree of its own, and another in its history."""
    with window() as session:
        session.remember("forget")
        session.score.tree = tree_of([1, 2, 3])
    return weights(session.score.tree)


@posix
def test_after_each_of_100_kills_it_reopens_whole_and_at_most_a_second_behind():
    """Time is counted in the storm's own 10 ms edits, so a starved machine does not fail it."""
    command = [sys.executable, Path(__file__).with_name("storm.py")]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    runs = [json.loads(line) for line in output.splitlines()]
    assert [run["status"] for run in runs] == [-9] * 100
    assert [run for run in runs if not run["is_whole"] or run["oddities"] or run["drafts"]] == []
    assert max(run["behind_s"] for run in runs) <= 1
    assert max(run["edits"] for run in runs) > 100


def test_drafts_left_by_a_crash_are_swept(written, window, stored):
    drafts = [stored() / ".draft-1.json", stored() / "history" / ".draft-2.json"]
    for draft in drafts:
        draft.write_text("{")
    window()
    assert not any(draft.exists() for draft in drafts)


@posix
def test_on_a_full_disk_it_says_so_keeps_the_old_file_and_retries(written, window, until, stored):
    session = window()
    with full_disk():
        session.remember("forget")
        session.score.tree = Tree()
        until(lambda: session.trouble)
        assert not session.saved and "cannot write" in session.trouble
        assert weights(find_score(None, None).tree) == written
    until(lambda: not session.trouble)
    assert session.saved and len(find_score(None, None).tree) == 0
    assert weights(read_score(list_history(None)[0].path).tree) == written
    assert not list(stored().rglob(".draft-*"))


@posix
def test_a_save_to_a_full_disk_leaves_the_file_whole(window, tmp_path):
    write_score(Score(tree_of([1])), path := tmp_path / "a.json")
    session = window(path=path)
    session.score.tree.plant(ROOT, 2)
    with full_disk(), pytest.raises(PossiblesError, match="cannot write"):
        session.save_as(path)
    assert len(read_score(path).tree) == 1 and session.differs_from_file


def test_on_a_read_only_disk_it_opens_and_saves_once_it_can(written, window, until, home):
    with read_only(home):
        session = window()
        assert weights(session.score.tree) == written and session.copy_of is None
        session.score.tree.plant(ROOT, 4)
        until(lambda: session.trouble)
        assert "Read-only" in session.trouble and not session.saved
    until(lambda: not session.trouble)
    assert session.name == "default" and find_score(None, None).tree.child(ROOT, 4)


@pytest.mark.skipif(sys.platform == "win32", reason="its locks get past `read_only`")
def test_a_window_that_opened_on_a_read_only_disk_overwrites_nobody(written, window, home):
    with read_only(home):
        late = window()
    with window() as other:
        other.score.tree = tree_of([0])
    late.score.tree.plant(ROOT, 4)
    late.close()
    assert weights(find_score(None, None).tree) == {(0,): 1}
    assert late.copy_of == "default" and find_score(None, late.name).tree.child(ROOT, 4)


def test_with_no_data_folder_it_plays_and_only_work_is_rescued(home, tmp_path, monkeypatch):
    home.write_text("a file where the folder should be")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Session.open() as session:
        assert len(session.score.tree) == 15 and session.trouble
    session = Session.open()
    session.score.tree = tree_of([2, 2])
    with pytest.raises(SessionError, match="was not saved") as refusal:
        session.close()
    [rescued] = tmp_path.glob("possibles-rescued-*")
    assert str(rescued) in str(refusal.value)
    assert weights(read_score(rescued).tree) == weights(session.score.tree)
    session.close()


@posix
def test_if_no_disk_has_room_closing_says_what_was_lost_and_lets_go(written, window):
    session = window()
    with full_disk(), pytest.raises(SessionError, match="last changes are lost"):
        session.score.tree = random_tree(100)
        session.close()
    again = window()
    assert again.copy_of is None and weights(again.score.tree) == written


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-20],
        lambda data: bytes(len(data)),
        lambda data: data.replace(b'"tree"', b'"tred"'),
        lambda data: data.replace(b'"bpm"', b'"bpn"'),
        lambda data: data.replace(b"120", b"920"),
    ],
)
def test_a_damaged_autosave_is_set_aside_and_the_last_state_restored(
    written, window, stored, damage
):
    autosave = stored() / "score.json"
    for times in (1, 2):
        autosave.write_bytes(damaged := damage(autosave.read_bytes()))
        assert weights(find_score(None, None).tree) == written
        assert autosave.read_bytes() == damaged
        with window() as session:
            assert weights(session.score.tree) == written
        assert re.search(r"was damaged.*kept as .*damaged-", " ".join(session.notices))
        assert [path.read_bytes() for path in stored().glob("damaged-*")] == [damaged] * times
    assert window().notices == []


def test_with_its_spare_damaged_too_it_falls_back_on_the_history(written, window, stored):
    for name in ("score.json", "spare.json", "about.json"):
        (stored() / name).write_text("{")
    session = window()
    assert session.score.tree.child(ROOT, 0) and "newest good state" in session.notices[0]


def test_an_autosave_in_a_newer_format_is_left_untouched(written, stored):
    (autosave := stored() / "score.json").write_text(newer := '{"format": 3}')
    for _ in range(2):
        with pytest.raises(SessionError, match=r"format 3.*left untouched"):
            Session.open()
    assert autosave.read_text() == newer


def test_an_autosave_that_we_may_not_read_is_left_untouched(written, stored):
    def refuse(path, *arguments, real=os.open):
        if Path(path).name == "score.json":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *arguments)

    before = (stored() / "score.json").stat()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "open", refuse)
        with pytest.raises(SessionError, match=r"Permission denied.*left untouched"):
            Session.open()
    assert (stored() / "score.json").stat() == before
