import signal
import sys
from types import SimpleNamespace

import pytest

from possibles.cli import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    (path := tmp_path / "work").mkdir()
    monkeypatch.chdir(path)
    return path


@pytest.fixture
def possibles(folder, monkeypatch, capfd):
    """Run a command in this process, which spares each test the start of another."""

    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setenv("COLUMNS", "80")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["possibles", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(status=ending.value.code or 0, out=out, err=err)

    return run
