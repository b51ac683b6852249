"""Where Windows starts, speaks and ends differently. Elsewhere the same promises are tested."""

import subprocess
import sys

import numpy as np
import soundfile

from possibles.analysis.audio import AudioFile
from support.terminal import run


def python(program, *arguments):
    command = [sys.executable, "-P", "-c", program, *arguments]
    return subprocess.run(command, input="", capture_output=True, encoding="utf-8", timeout=120)


CLOSED = """
import ctypes, os, signal, sys, threading, time
from possibles.engine.system import on_termination

def close_the_window():
    if sys.platform != "win32":
        return os.kill(os.getpid(), signal.SIGHUP)
    ctypes.windll.kernelbase.CtrlRoutine(2)  # as the console does, with CTRL_CLOSE_EVENT
    os._exit(9)

on_termination((ended := threading.Event()).set)
threading.Thread(target=close_the_window, daemon=True).start()
while not ended.wait(0.05):
    pass
time.sleep(0.2)
print("saved")
"""


def test_closing_the_window_leaves_time_to_save():
    done = python(CLOSED)
    assert (done.returncode, done.stdout) == (0, "saved\n"), done.stderr


STALE_HANDLE = """
import click.utils
from possibles.cli import main

def stale():
    raise OSError("Windows error: 6")

click.utils._default_text_stderr = stale  # as `click._winconsole`'s is, once descriptor 2 has moved
main()
"""


def test_messages_do_not_go_through_the_console_handle_that_click_kept():
    refused = python(STALE_HANDLE, "play", "--device=nosuch")
    assert refused.returncode == 1 and refused.stderr.startswith("possibles: ")
    played = python(STALE_HANDLE, "play", "--device=none", "--bars=1")
    assert played.returncode == 0 and "set to none" in played.stderr


def test_without_the_visual_c_library_play_ends_and_says_what_to_install(tmp_path):
    (numba := tmp_path / "numba").mkdir()
    (numba / "_version.py").touch()
    (numba / "__init__.py").write_text(
        "raise ImportError('DLL load failed while importing _typeconv')"
    )
    done = run("play", "--device=none", env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stderr.count("Visual C++ Redistributable")) == (1, 1), done.stderr


def test_a_name_with_a_wide_or_unbroken_space_opens(tmp_path):
    soundfile.write(path := tmp_path / "太鼓\u3000a\u00a0b.wav", np.zeros(99), 48_000)
    assert AudioFile(path).frames == 99
