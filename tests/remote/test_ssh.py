"""Both ways of playing, through a real sshd."""

import getpass
import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine import notices
from possibles.engine.instrument.status import destination
from possibles.engine.outputs.ssh import Login, ssh_login
from possibles.engine.sessions import find_score
from support.components import until
from support.remote import Sshd, off_the_grid_s, processes_in, script


@pytest.fixture
def home(tmp_path, monkeypatch, home):
    """One that a careless command would lose on its way through two shells."""
    monkeypatch.setenv("POSSIBLES_HOME", str(folder := tmp_path / "jo's $home"))
    return folder


def test_it_is_played_through_one_ssh_heard_through_another_and_saved_when_cut_off(
    tmp_path, home, pulse, started, terminal, listener
):
    sshd = started(Sshd(tmp_path / "sshd"))
    program = ["env", f"POSSIBLES_HOME={home}", script(), str(pulse), "--session", "stage"]
    window = terminal(shlex.join(program), command=[*sshd.ssh, "-t"], size=(260, 40))
    window.wait_for("A hang-up stops the music")
    window.wait_for(" stream | ")
    shown = next(line for line in window.text.splitlines() if " stream | " in line)
    assert f"ssh -p {sshd.port} {getpass.getuser()}@127.0.0.1 " in shown
    ear = listener(shell=shown.partition(" | ")[0], env=sshd.env)
    window.wait_for("Sound: 1 listener on the stream.")

    window.press("space")
    assert off_the_grid_s(ear.hits_s(at_least=10)) < 0.001
    assert "No output" not in window.text
    window.press("f")
    window.wait_for("2 motifs")
    window.process.kill()

    assert ear.wait_for_exit() == 0
    until(lambda: set(processes_in(home)) == set(), 10, lambda: processes_in(home))
    assert len(find_score(None, "stage").tree) == 2
    assert not list((home / "state/live").iterdir())


@given(st.text(" '\"$`\\!*;&|~#é-a", min_size=1, max_size=8), st.integers(5, 60))
def test_any_name_reaches_the_far_end_through_both_shells(name, columns):
    """ssh joins its arguments with spaces and gives them to a shell, as this function does."""
    command = Login(("ssh",), ("printf", "%s/"), False).stream_command(name, columns)
    stand_ins = 'ssh() { sh -c "$*"; }; play() { cat; }'
    far = subprocess.check_output(["sh", "-c", f"{stand_ins}; {command}"], text=True)
    assert far == f"stream/--session/{name}/"


def test_the_command_is_short_where_it_can_be_and_names_a_session_where_it_must(rig, monkeypatch):
    monkeypatch.setenv("SSH_CONNECTION", "192.0.2.1 50000 192.0.2.7 22")
    made = rig("first set")
    command = until(lambda: destination(made).command)
    assert command.startswith(f"ssh {getpass.getuser()}@192.0.2.7 env ")
    assert f"{script()} stream | " in command
    assert max(map(len, destination(made, len(command) - 1).command.splitlines())) < len(command)
    rig("second")
    until(lambda: """stream --session "'first set'" | """ in destination(made).command)


def test_a_state_folder_set_by_a_profile_goes_into_the_command(monkeypatch):
    monkeypatch.setenv("SSH_CONNECTION", "192.0.2.1 50000 192.0.2.7 22")
    monkeypatch.delenv("POSSIBLES_HOME")
    monkeypatch.setenv("XDG_STATE_HOME", "/elsewhere")
    assert ssh_login().program == ("env", "XDG_STATE_HOME=/elsewhere", script())
    monkeypatch.delenv("XDG_STATE_HOME")
    assert ssh_login().program == (script(),)


@pytest.mark.parametrize(("shelter", "is_warned"), [("", True), ("TMUX", False), ("STY", False)])
def test_only_a_bare_login_is_warned_of_a_hang_up_and_only_once(
    rig, monkeypatch, shelter, is_warned
):
    monkeypatch.setenv("SSH_CONNECTION", "192.0.2.1 50000 192.0.2.7 22")
    monkeypatch.setenv(shelter or "UNRELATED", "1")
    monkeypatch.setattr("os.isatty", lambda _: True)
    rig()
    assert ["hang-up" in notice for notice in notices.take()] == [True] * is_warned
    assert not list(notices.take())
