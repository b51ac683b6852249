import os
import stat
import sys
import threading
from pathlib import Path

import pytest

from possibles import PossiblesError
from possibles.engine import system
from possibles.engine.files import read_file, write_file
from possibles.engine.midi.learning import learn
from possibles.engine.preferences import keep_preference, preferences_path, read_preferences
from possibles.engine.score import read_score

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs pipes and folder descriptors")


@pytest.fixture
def config():
    preferences_path().parent.mkdir(parents=True)
    return preferences_path()


@posix
def test_every_reader_refuses_a_pipe_even_one_that_looked_like_a_file(config, monkeypatch):
    def swap(path, *arguments, real=os.open):
        config.unlink()
        os.mkfifo(config)
        return real(path, *arguments)

    config.touch()
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", swap)
        for read in (read_score, lambda path: learn([path])):
            with pytest.raises(PossiblesError, match="a pipe or a device"):
                read(config)
        assert "a pipe or a device" in read_preferences().mistakes[0]


def test_a_write_waits_for_a_reader_as_windows_makes_it(config, monkeypatch):
    def replace(draft, target, real=Path.replace):
        try:
            if not reader.closed and sys.platform != "win32":  # which needs no stand-in
                (error := PermissionError(13, "Access is denied")).winerror = 5
                raise error
            return real(draft, target)
        finally:
            tried.set()

    config.write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", replace)
    tried = threading.Event()
    with config.open("rb") as reader:
        with monkeypatch.context() as patch, pytest.raises(PossiblesError, match="denied"):
            patch.setattr(system, "IN_USE_S", 0.02)
            write_file(config, b"new")
        assert (list(config.parent.iterdir()), reader.read()) == ([config], b"old")
        tried.clear()
        threading.Thread(target=lambda: tried.wait() and reader.close()).start()
        write_file(config, b"new")
    assert config.read_bytes() == b"new"


def test_a_file_is_read_up_to_its_limit(config):
    config.write_bytes(bytes(2**20))
    assert len(read_file(config, 1)) == 2**20
    config.write_bytes(bytes(2**20 + 1))
    with pytest.raises(OSError, match="limit is 1 MB"):
        read_file(config, 1)


@posix
def test_the_file_is_synced_before_it_has_its_name_and_the_folder_after(tmp_path, monkeypatch):
    def fsync(file):
        mode = os.fstat(file if isinstance(file, int) else file.fileno()).st_mode
        synced.append((stat.S_ISDIR(mode), path.exists()))

    path, synced = tmp_path / "a", []
    monkeypatch.setattr(os, "fsync", fsync)
    write_file(path, b"a")
    assert synced == [(False, False), (True, True)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_config_as_notepad_saves_it_is_read_and_can_be_added_to(config, encoding):
    config.write_bytes('device = "Écouteurs"\r\n'.encode(encoding))
    keep_preference("latency_ms", 20)
    found = read_preferences()
    assert (found.device, found.latency_ms, found.mistakes) == ("Écouteurs", 20, ())


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"a = " + b"[" * 5000 + b"]" * 5000, "nested too deeply"), (b"# caf\xe9\n", "as UTF-8")],
    ids=["deep", "latin-1"],
)
def test_a_config_that_cannot_be_read_is_named_plainly_and_left_alone(config, data, cause):
    config.write_bytes(data)
    assert cause in read_preferences().mistakes[0]
    with pytest.raises(PossiblesError, match="theme is not kept"):
        keep_preference("theme", "dark")
    assert config.read_bytes() == data
