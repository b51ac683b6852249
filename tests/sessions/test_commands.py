import json
import shlex
import subprocess
import sys

import pytest

from possibles.cli.main import main
from possibles.engine.score import Score, write_score
from possibles.engine.sessions import assign_cue, cues, find_score


@pytest.fixture
def run(monkeypatch, capsys):
    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["possibles", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            main()
        assert (ending.value.code or 0) == status
        return capsys.readouterr()

    return run


def test_sessions_are_listed_with_their_files_keys_and_windows(run, window, tmp_path):
    assert json.loads(run("sessions --json").out) == []
    write_score(Score(), path := tmp_path / "a\x9b.json")
    window(path=path).close()
    window("Live set")
    run("sessions cue 6 'live SET'")
    rows = {row["name"]: row for row in json.loads(run("sessions --json").out)}
    assert {name: (row["open"], row["keys"], row["file"]) for name, row in rows.items()} == {
        "Live set": (True, [6], None),
        "a-.json": (False, [], str(path)),
    }
    table = run("sessions").out
    assert "Live set" in table and "\x9b" not in table


@pytest.mark.parametrize("way", ["'my set'", "--session 'my set'"])
def test_forget_prints_the_command_that_undoes_it(run, window, way):
    window("my set").close()
    undo = run(f"forget {way}").err.split("To undo: possibles ")[1]
    assert len(find_score(None, "my set").tree) == 0
    run(undo)
    assert len(find_score(None, "my set").tree) == 15
    rows = json.loads(run("sessions history 'my set' --json").out)
    assert [(row["number"], row["before"], row["motifs"]) for row in rows] == [
        (2, "restore", 0),
        (1, "forget", 15),
    ]
    run("sessions restore 'my set' 2")
    assert len(find_score(None, "my set").tree) == 0


def test_history_and_cues_follow_a_rename_and_go_with_a_delete(run, window, home):
    window("other").close()
    run("forget")
    for key, name in ((5, "default"), (7, "other"), (8, "other"), (8, None), (9, "default")):
        assign_cue(key, name)
    run("sessions rename default verse")
    run("sessions rename verse Verse")
    assert cues() == {5: "Verse", 7: "other", 9: "Verse"}
    assert "forget" in run("sessions history verse").out
    run("sessions delete verse")
    assert cues() == {7: "other"}
    assert not list(home.rglob("*erse*")) and not list(home.rglob("history"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("forget vers", "did you mean verse"),
        ("sessions delete ..", "full stop"),
        ("sessions delete ''", "needs a name"),
        ("sessions delete default", "never been opened"),
        ("sessions rename verse CHORUS", "already a session"),
        ("sessions rename verse ../out", "cannot hold '/'"),
        ("sessions restore verse", "no history"),
        ("sessions restore verse 4", "no state 4"),
        ("sessions cue 4 verse", "5 to 9"),
        ("sessions cue 5 bridge", "no session bridge"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(run, window, line, words):
    window("verse").close()
    window("chorus").close()
    before = run("sessions --json").out
    [message] = run(line, status=1).err.splitlines()
    assert words in message
    assert run("sessions --json").out == before


def test_listing_imports_neither_numba_nor_textual():
    command = [sys.executable, "-X", "importtime", "-m", "possibles", "sessions"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "possibles.engine.sessions" in imports
    assert "numba" not in imports and "textual" not in imports
