"""Scanning a folder, and the cache."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from possibles.analysis.audio import audio_files, nearest_audio_files
from possibles.analysis.pipeline import analyze_voice_file
from possibles.engine.kit import cache, scanner
from possibles.engine.kit.cache import Cache, stamp
from possibles.engine.kit.scan import Scan
from support import decoders
from support.components import is_running, until
from support.names import NO_FOLDER


def scanned(folder, *references):
    scan = Scan(folder, references)
    assert scan.ended.wait(120)
    return scan


def names(samples):
    return {sample.name: sample.character for sample in samples}


def test_a_scan_sorts_good_from_bad_and_the_next_measures_only_what_changed(tmp_path, write, hit):
    kit = tmp_path / "kit"
    low, hiss = write("kit/low.flac", hit(55)), write("kit/a/b/hiss.WAV", hit(0))
    write("kit/mute.wav", np.zeros(99))
    (kit / "junk.wav").write_bytes(b"junk" * 99)
    (kit / "notes.txt").touch()
    first = scanned(kit, low, outside := write("outside.wav", hit(700)))
    assert names(first.vetted) == {
        "low.flac": "dark, tonal, short",
        "hiss.WAV": "bright, noisy, short",
    }
    assert names(first.refused) == {"mute.wav": "silent", "junk.wav": "unreadable"}
    assert first.progress == (4, 4) and first.trouble is None
    assert first.known["crash"].is_vetted and first.known[str(outside)].is_vetted
    assert first.known[str(low)].report.timbre == analyze_voice_file(low).timbre

    with closing(Cache()) as kept:  # marked, to tell a cached answer from a fresh one
        for source in map(str, (low, hiss)):
            row = json.loads(kept.get(source, stamp(source)))
            kept.put(source, stamp(source), json.dumps([*row[:2], "cached", *row[3:]]).encode())
    write(hiss, hit(55, 2))
    second = scanned(kit)
    assert second.known[str(low)].report.detail == "cached"
    assert second.known[str(hiss)].report.timbre == analyze_voice_file(hiss).timbre


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_the_walk_finds_what_analyze_finds_nearest_first(tmp_path):
    for name in ("a/b/1.wav", "a/2.Ogg", "z.flac", ".hidden/3.wav", "._4.wav", "wav", "x.wav/5.au"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    found = list(map(Path, nearest_audio_files(str(tmp_path))))
    assert [path.name for path in found] == ["z.flac", "2.Ogg", "5.au", "1.wav"]
    assert set(found) == set(audio_files(tmp_path))


def test_a_folder_that_is_not_there_is_named(tmp_path):
    scan = scanned(tmp_path / "gone")
    assert re.search(NO_FOLDER, scan.trouble) and "gone" in scan.trouble


def test_a_file_that_kills_its_decoder_stops_nothing_and_a_huge_folder_is_cut_short(
    tmp_path, monkeypatch
):
    told = []
    monkeypatch.setenv("PYTHONPATH", str(Path(decoders.__file__).parents[1]), os.pathsep)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    for name, value in ("measure", decoders.dying_on_b), ("MOST_FILES", 3), ("tell", told.append):
        monkeypatch.setattr(scanner, name, value)
    monkeypatch.setattr(scanner, "lower_priority", lambda: None)
    for name in "abcd":
        (tmp_path / f"{name}.wav").touch()
    assert "Only the nearest 3 files" in scanner.Scanner().scan(str(tmp_path), [])
    first, second, third = [note for note in told if isinstance(note, bytes)]
    assert first == third == b"measured"
    assert scanner.STOPPED_THE_DECODER.encode() in second


def descendants(pid):
    listed = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for task in listed for child in task.read_text().split()]
    return children + [each for child in children for each in descendants(child)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("is_killed", [False, True])
def test_every_process_ends_with_the_scan_or_its_caller(tmp_path, write, hit, is_killed):
    path = write("kit/0.wav", hit(0, 2))
    for k in range(1, 3000):
        os.link(path, path.with_stem(str(k)))
    script = """
import pathlib, sys, threading
from possibles.engine.kit.scan import Scan
begun, released = threading.Event(), threading.Event()
class Held(Scan):  # so that it cannot finish first
    def _take(self, note):
        super()._take(note)
        if self.vetted:
            begun.set()
            released.wait()
scan = Held(pathlib.Path(sys.argv[1]))
begun.wait()
print(flush=True)
input()
scan.cancel()
released.set()
scan.ended.wait()
print(scan.progress[0], scan.trouble, flush=True)
input()
"""
    command = [sys.executable, "-P", "-c", script, path.parent]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as caller:
        caller.stdout.readline()
        helpers = descendants(caller.pid)
        assert len(helpers) == 1 + os.cpu_count()
        if is_killed:
            caller.kill()
        else:
            print(file=caller.stdin)
            done, trouble = caller.stdout.readline().split()
            assert 0 < int(done) < 3000 and trouble == "None"
        until(lambda: not any(map(is_running, helpers)))
        caller.kill()


def filled(rows=1):
    with closing(Cache()) as kept:
        for k in range(rows):
            kept.put(f"/{k}.wav", b"stamp", b"the line")
    return kept.path


def cached(source="/0.wav", stamped=b"stamp"):
    with closing(Cache()) as kept:
        return kept.get(source, stamped)


def test_a_line_is_kept_for_its_own_file_and_stimulus_alone():
    filled()
    assert cached() == b"the line" and cached(stamped=b"other") is cached("/1.wav") is None
    assert b" p2 " in stamp("kick")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 999,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"the line", b"the lime"),
        lambda data: data.replace(b"seal", b"\xff\xfeal"),
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
)
def test_a_damaged_cache_answers_nothing_and_mends_itself(damage):
    path = filled()
    path.write_bytes(damage(path.read_bytes()))
    assert cached() is None
    filled()
    assert cached() == b"the line"


def test_a_cache_that_cannot_be_written_only_costs_time(home):
    home.mkdir()
    (home / "cache").touch()
    filled()
    assert cached() is None


def test_the_cache_lets_its_oldest_lines_go(monkeypatch):
    monkeypatch.setattr(cache, "MOST_ROWS", 3)
    filled(5)
    assert [bool(cached(f"/{k}.wav")) for k in range(5)] == [False, False, True, True, True]
