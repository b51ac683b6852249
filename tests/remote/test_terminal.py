"""Terminals that stop reading, go away or are detached, and signals."""

import os
import re
import signal
import subprocess
import time

import pytest

from possibles.engine.sessions import find_score
from support.components import need, until
from support.remote import off_the_grid_s, processes_in
from support.terminal import POSSIBLES, run

termios = pytest.importorskip("termios")
EXIT_S = 5  # benchmarks/cost.py holds it to two; a test must pass on a loaded machine


def opened(terminal, *arguments, **options):
    window = terminal(*arguments, "--device", "none", **options)
    window.wait_for("the device is set to none")
    return window


def assert_restored(window):
    modes = termios.tcgetattr(window.slave)[3]
    assert all(modes & flag for flag in (termios.ECHO, termios.ICANON, termios.ISIG))
    last = {}
    for numbers, state in re.findall(rb"\x1b\[\?([0-9;]+)([hl])", window.received):
        last |= dict.fromkeys(map(int, numbers.split(b";")), state)
    assert {mode for mode, state in last.items() if state == b"h"} <= {7, 25}
    assert last.get(7, b"h") == last.get(25, b"h") == b"h"


def jam(window):
    """Fill the terminal's buffer, and give the app more to say than Textual will queue."""
    out = os.open(os.ttyname(window.slave), os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
    for _ in range(60):
        with pytest.raises(BlockingIOError):
            while True:
                os.write(out, b"\0" * 256)
        window.type("j")
        time.sleep(0.01)
        window.type("k")
        time.sleep(0.01)
    os.close(out)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP], ids=["TERM", "HUP"])
def test_a_signal_loses_no_edit_and_restores_the_terminal(terminal, pulse, number):
    window = opened(terminal, pulse, "--session", "set")
    window.type("ffff")
    window.process.send_signal(number)
    assert window.wait_for_exit(EXIT_S) == 0
    assert len(find_score(None, "set").tree) == 5
    assert_restored(window)


@pytest.mark.parametrize("controlling", [True, False], ids=["SIGHUP", "no SIGHUP"])
def test_a_terminal_that_goes_away_makes_it_save_fade_and_exit(
    terminal, listener, pulse, home, controlling
):
    window = opened(terminal, pulse, "--session", "set", controlling=controlling)
    ear = listener()
    window.wait_for("1 listener")
    window.press("space f")
    window.wait_for("2 motifs")
    ear.hits_s(at_least=1)
    window.hang_up()
    assert window.process.wait(EXIT_S) == 0
    assert ear.wait_for_exit() == 0
    assert abs(ear.samples()[-48:]).max() < 0.001
    assert len(find_score(None, "set").tree) == 2
    until(lambda: not processes_in(home))


def test_a_stuck_terminal_touches_no_hit_and_can_be_taken_over(terminal, listener, pulse):
    first, ear = opened(terminal, pulse, "--session", "set"), listener()
    first.wait_for("1 listener")
    first.press("space")
    ear.hits_s(at_least=1)
    jam(first)
    second = opened(terminal, "--session", "set")
    assert off_the_grid_s(ear.hits_s(at_least=len(ear.hits_s()) + 2)) < 0.001
    second.press("t")
    assert first.process.wait(EXIT_S) == 0
    first.read(0.1)
    assert "Another window has taken over" in first.text
    assert_restored(first)
    until(lambda: "This is a copy" not in second.text and "Opening" not in second.text)


def test_a_terminal_that_reads_again_is_up_to_date(terminal, pulse):
    window = opened(terminal, pulse)
    jam(window)
    window.type("f")
    window.wait_for("2 motifs")


def test_a_window_that_is_taken_over_says_why(terminal):
    first, second = opened(terminal), opened(terminal)
    second.press("t")
    assert first.wait_for_exit(EXIT_S) == 0
    assert first.text.count("Another window has taken over") == 1
    assert_restored(first)


def test_after_a_suspension_it_repaints_takes_keys_and_restores_the_terminal(terminal, pulse):
    window = opened(terminal, pulse)
    window.process.send_signal(signal.SIGSTOP)
    os.waitpid(window.process.pid, os.WUNTRACED)
    window.read(0.1)
    window.screen.reset()
    window.process.send_signal(signal.SIGCONT)
    window.wait_for("the device is set to none")
    window.press("f")
    window.wait_for("2 motifs")
    window.press("q")
    assert window.wait_for_exit(EXIT_S) == 0
    assert_restored(window)


@pytest.mark.parametrize("method", ["on_ready", "on_mount"])
def test_a_fault_at_start_up_restores_the_terminal(terminal, bugs, method):
    fault = f"import possibles.tui as t, possibles.cli as c; t.Possibles.{method} = lambda _: 1/0"
    window = terminal(command=[*POSSIBLES[:2], "-c", f"{fault}; c.main()"])
    assert window.wait_for_exit() == 1
    assert b"ZeroDivisionError" in window.received
    assert "ZeroDivisionError" in bugs()
    assert_restored(window)


def test_in_tmux_it_plays_on_while_detached_and_shows_the_present(
    terminal, listener, pulse, tmp_path, request
):
    tmux = [need("tmux", "tmux"), "-u", "-f", os.devnull, "-S", str(tmp_path / "tmux")]
    request.addfinalizer(lambda: subprocess.run([*tmux, "kill-server"], capture_output=True))
    window = opened(terminal, "new", *POSSIBLES, pulse, command=tmux, size=(80, 25))
    ear = listener()
    window.wait_for("1 listener")
    window.press("space")
    window.wait_for("The machine is walking")
    window.hang_up()
    assert off_the_grid_s(ear.hits_s(at_least=10)) < 0.001
    returned = terminal("attach", command=tmux, size=(80, 25))
    returned.wait_for("The machine is walking")
    until(lambda: re.search("trace(.*●){10}", returned.text), what=lambda: returned.text)
    returned.press("ctrl+q")
    assert ear.wait_for_exit() == 0


def test_without_a_terminal_it_says_what_to_use():
    result = run()
    assert result.returncode == 1
    assert "ssh -t" in result.stderr
    assert "possibles play" in result.stderr
