"""Once the kernels are compiled, nothing that a player does imports numba, in any process."""

import os

import pytest
import soundfile

from possibles.dsp.voices import print_voice
from support.components import until
from support.terminal import run

SPY = """
import sys
def spy(event, arguments):
    if event == "import" and arguments[0] in ("numba", "llvmlite"):
        with open({log!r}, "a") as log:
            print(arguments[0], file=log)
sys.addaudithook(spy)
"""


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """The compilers that have been imported, once for each process."""
    (folder := tmp_path / "spy").mkdir()
    (log := folder / "log").touch()
    (folder / "sitecustomize.py").write_text(SPY.format(log=str(log)))
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    return lambda: log.read_text().split()


def test_play_imports_no_numba(imported):
    assert run("play", "--device=none", "--bars=1").returncode == 0
    assert set(imported()) == {"llvmlite"}


def test_nor_do_the_instrument_its_sound_panel_a_take_and_a_scan(imported, terminal, tmp_path):
    (pack := tmp_path / "pack").mkdir()
    soundfile.write(pack / "thud.wav", print_voice("low_tom", 44_100)[0, 0], 44_100)
    window = terminal("--device=none", size=(120, 40))
    window.wait_for("Not started")
    window.press("space i")
    window.wait_for("LUFS")

    def keeps_a_take():
        """There is none before a whole bar has been heard."""
        window.press("r", 0.5)
        return "Kept" in window.text

    until(keeps_a_take, 60, lambda: window.text)
    window.wait_for(".wav")
    before = len(imported())
    window.press("b")
    window.wait_for("Folder of samples")
    window.press("ctrl+u")
    window.type(f"{pack}\r")
    window.wait_for("1 sample")
    until(lambda: window.read() or len(imported()) > before, 60, lambda: window.text)
    window.press("ctrl+q")
    assert window.wait_for_exit() == 0
    assert set(imported()) == {"llvmlite"} and len(imported()) >= 4
