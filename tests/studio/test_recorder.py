"""Recording a whole performance."""

import subprocess
import sys
import threading

import numpy as np
import pytest
import soundfile

from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.score import Score, Settings
from possibles.engine.studio.growing_wav import GrowingWav, header
from possibles.engine.studio.recorder import Recorder
from support.components import onsets, said, until
from support.terminal import POSSIBLES, run
from support.trees import tree_of


class Taped:
    def __init__(self, path, memory_s=10, force=False):
        self.machine = Machine(Deck(Score(tree_of([0, 4]), Settings())), memory_s=memory_s)
        self.machine.tune(48_000)
        self.machine.playing = True
        self.ticket = Ticket()
        self.ticket.grant(self.machine)
        self.recorder = Recorder(self.machine, path, force=force)

    def play(self, seconds):
        return self.ticket.pull(round(seconds * self.machine.rate))


@pytest.fixture
def wav(tmp_path):
    (tmp_path / "sets").mkdir()
    return tmp_path / "sets" / "set.wav"


@pytest.fixture
def stuck_disk(monkeypatch):
    """Every write waits until this event is set."""
    freed, append = threading.Event(), GrowingWav.append
    monkeypatch.setattr(GrowingWav, "append", lambda *args: freed.wait() and append(*args))
    return freed


def test_a_slow_disk_loses_no_frame_to_the_end_of_the_fade(wav, stuck_disk):
    taped = Taped(wav)
    played = [taped.play(1)]
    until(wav.exists)
    played.append(taped.play(5.01))
    taped.machine.playing = False
    played.append(taped.play(1))
    stuck_disk.set()
    taped.recorder.close()
    samples, played = soundfile.read(wav)[0], np.concatenate(played)
    assert np.abs(samples - played[: len(samples)]).max() < 2**-22
    assert not played[len(samples) :].any()
    assert said() == [f"Recorded 6.1 s in {wav}."]


def test_a_disk_that_falls_behind_the_memory_leaves_a_gap_that_is_said_once(wav, stuck_disk):
    taped = Taped(wav, memory_s=3)
    taped.play(1)
    until(wav.exists)
    taped.play(10)
    stuck_disk.set()
    taped.recorder.close()
    assert ["has a gap" in line for line in said()] == [True, False]
    assert 2 < soundfile.info(wav).duration <= 4


def test_a_change_of_rate_keeps_the_files_own_and_the_beat(wav):
    taped = Taped(wav)
    taped.play(0.9)
    until(wav.exists)
    taped.play(0.5)
    taped.machine.tune(32_000)
    taped.play(1.4)
    taped.recorder.close()
    samples, rate = soundfile.read(wav)
    assert (rate, len(samples)) == (48_000, pytest.approx(2.8 * 48_000, abs=200))
    assert np.diff(onsets(samples, rate, 0.3)) == pytest.approx([24_000] * 5, abs=150)


def test_an_old_file_stays_until_there_is_sound_to_replace_it(wav):
    wav.write_text("old")
    unplayed = Taped(wav, force=True)
    unplayed.recorder.close()
    assert (wav.read_text(), "Nothing was played" in said()[0]) == ("old", True)
    taped = Taped(wav, force=True)
    taped.play(1)
    taped.recorder.close()
    assert soundfile.info(wav).frames == 48_000


def test_a_file_that_appears_before_play_is_not_replaced(wav):
    taped = Taped(wav)
    wav.write_text("theirs")
    taped.play(1)
    taped.recorder.close()
    assert wav.read_text() == "theirs"
    assert soundfile.info(wav.with_stem("set-2")).frames == 48_000


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")
def test_past_4_gb_the_file_becomes_rf64(wav):
    frames = 2**32 // 6 - 100
    with wav.open("wb") as file:
        file.write(header(48_000, frames))
        file.truncate(file.tell() + 6 * frames)
    assert (soundfile.info(wav).format, soundfile.info(wav).frames) == ("WAV", frames)
    growing = GrowingWav(wav, 48_000, frames)
    growing.append(np.full((500, 2), -0.5, np.float32))
    growing.close()
    assert (soundfile.info(wav).format, soundfile.info(wav).frames) == ("RF64", frames + 500)
    assert soundfile.read(wav, start=frames)[0] == pytest.approx(np.full((500, 2), -0.5), abs=1e-6)
    wav.unlink()


def test_a_recording_is_readable_after_a_kill(wav):
    command = [*POSSIBLES, "play", "--device=none", "--record", wav]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: wav.exists() and wav.stat().st_size > 6 * 48_000, 120)
        finally:
            process.kill()
    samples, rate = soundfile.read(wav)
    assert len(samples) > 0.5 * rate
    assert len(onsets(samples, rate, 0.25)) >= 2


def test_a_full_disk_is_said_once_and_what_was_written_is_readable(wav):
    resource = pytest.importorskip("resource", reason="needs POSIX limits")
    taped, limits = Taped(wav), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_001, limits[1]))
    try:
        played = taped.play(5)
        until(lambda: not taped.recorder.is_recording)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert taped.play(1).any()
    taped.recorder.close()
    assert [line.startswith("Recording has stopped: ") for line in said()] == [True]
    samples = soundfile.read(wav)[0]
    assert len(samples) > 100_000
    assert np.abs(samples - played[: len(samples)]).max() < 2**-22


@pytest.mark.parametrize(
    ("name", "flags", "words"),
    [
        ("set.wav", [], "add --force"),
        ("nowhere/set.wav", [], "there is no folder"),
        ("set.mp3", [], "name a .wav file"),
        ("x" * 300 + ".wav", [], "cannot write"),
        ("set.wav", ["--force", "--device=no such"], "possibles: "),
        ("new.wav", ["--device=no such"], "possibles: "),
    ],
    ids=["exists", "no folder", "suffix", "long", "failed start, old", "failed start, new"],
)
def test_a_refusal_or_a_failed_start_leaves_the_folder_as_it_was(wav, name, flags, words):
    wav.write_text("old")
    done = run("play", "--bars=1", "--record", wav.parent / name, *flags)
    assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (1, 1, True)
    assert (list(wav.parent.iterdir()), wav.read_text()) == ([wav], "old")


def test_the_instrument_records_to_the_end_of_the_fade_when_its_terminal_hangs_up(wav, terminal):
    window = terminal("--device=none", "--record", wav)
    window.wait_for("Not started")
    window.press("space")
    until(lambda: window.read() or (wav.exists() and wav.stat().st_size > 6 * 12_000), 120)
    window.hang_up()
    window.process.wait(30)
    samples = soundfile.read(wav)[0]
    assert np.abs(samples).max() > 0.3
    assert np.abs(samples[-8:]).max() < 1e-3
