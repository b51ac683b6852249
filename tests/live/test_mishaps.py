"""What must not end a performance, on a real terminal."""

import os
import signal

import pytest

from possibles.engine.sessions import find_score
from support.monkey import torment
from support.terminal import POSSIBLES, run


@pytest.fixture
def window(terminal, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    opened = terminal("--device", "none")
    opened.wait_for("Not started")
    return opened


def test_a_monkey_ends_nothing_and_leaves_no_error_in_the_log(window):
    window.press("space")
    assert torment(window, seconds=12, seed=1) > 100
    assert window.process.poll() is None
    window.process.terminate()
    assert window.wait_for_exit() == 0


@pytest.mark.parametrize(
    "stray",
    [
        b"\xe9",
        b"\x1b[M \xc3\xa9",
        b"\x1b[M#\xffq",
        b"\x1b[1114112u",
        b"\x1b[48;0;0;0;0t\x1b[<0;1;1M",
    ],
)
def test_no_byte_ends_the_instrument_or_is_taken_for_a_key(window, stray):
    window.type(stray + b"f")
    window.wait_for("16 motifs")
    assert "+0.00" in window.text and "■ stopped" in window.text


def test_a_paste_that_never_ends_gives_the_keys_back(window):
    window.type("\x1b[200~abc")
    window.read(1.5)
    window.type("f")
    window.wait_for("16 motifs")


@pytest.mark.parametrize("ctrl_c", ["\x1b[1089;5u", "\x1b[1089::99;5u", "\x1b[99;69;67u"])
def test_caps_lock_and_other_layouts_get_a_hint_and_ctrl_c_still_quits(window, ctrl_c):
    window.type("F")
    window.wait_for("Is Caps Lock on?")
    window.type("ф")
    window.wait_for("Switch to a Latin layout")
    window.type(ctrl_c)
    assert window.wait_for_exit() == 0
    assert len(find_score(None, None).tree) == 15


HANGS = """
import threading
from possibles.engine.instrument import opening
from possibles.cli import main
opening.read_score = lambda _: threading.Event().wait()
main()
"""


@pytest.mark.parametrize("end", ["q", "\x03", signal.SIGTERM])
def test_a_file_that_never_answers_holds_up_neither_keys_nor_exit(terminal, end):
    window = terminal("--device", "none", command=[*POSSIBLES[:2], "-c", HANGS])
    window.wait_for("Not started")
    window.type("\x0fshuffle\rf")
    window.wait_for("16 motifs")
    window.type(end) if isinstance(end, str) else window.process.send_signal(end)
    assert window.wait_for_exit(5) == 0
    assert len(find_score(None, None).tree) == 16


def test_a_pipe_is_refused_by_name(window):
    os.mkfifo("x.mid")
    window.type("\x0fx.mid\r")
    window.wait_for("pipe")


def test_play_says_once_that_the_sound_failed_and_exits_non_zero(tmp_path, bugs):
    (tmp_path / "llvmlite.py").write_text("raise ImportError('a DLL is missing')")
    done = run("play", "--bars=1", "--device=none", env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stderr.count("a DLL is missing")) == (1, 1)
    assert "Traceback" in bugs() and "Traceback" not in done.stderr
