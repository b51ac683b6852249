import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from possibles import __version__
from possibles.cli.main import COMMANDS
from possibles.engine.score import Score, write_score
from support.components import RATE, need_portaudio, onsets
from support.terminal import POSSIBLES, run
from support.trees import COWBELL_FILL, GROOVE, tree_of


def test_walk_prints_a_phrase_a_line_or_json():
    assert run("walk", "--cells", 10, "--seed", 7).stdout.splitlines() == [
        "kick rest snare rest kick kick snare rest",
        "kick rest",
    ]
    assert json.loads(run("walk", "--cells", 24, "--seed", 7, "--json").stdout) == {
        "symbols": GROOVE + GROOVE + COWBELL_FILL,
        "seams": [True, *[False] * 7] * 3,
    }


def test_show_prints_weights_and_odds_under_a_bias():
    rows = [line.split() for line in run("show", "--bias", 1).stdout.splitlines()]
    assert ["6", "14%", "┠╌●", "kick"] in rows
    assert ["1", "100%", "86%", "┗━✱", "crash"] in rows


def test_show_json_is_a_score_file(tmp_path):
    (path := tmp_path / "copy.json").write_text(run("show", "--json").stdout, "utf-8")
    assert run("show", path).stdout == run("show").stdout


def test_play_sounds_its_bars_and_ends(sound_server, tmp_path):
    write_score(Score(tree_of([0])), path := tmp_path / "kicks.json")
    recording = sound_server.record()
    played = run("play", path, "--bars", 1, "--latency", 100)
    hits = onsets(recording.stop(), RATE, threshold=0.3)
    assert (played.returncode, played.stdout) == (0, "")
    assert "Sound: default, 44.1 kHz" in played.stderr
    assert np.diff(hits) == pytest.approx([RATE / 4] * 7, abs=0.002 * RATE)


def test_devices_lists_the_default(sound_server):
    assert "default  (ALSA, 44100 Hz, stereo, the default)" in run("devices").stdout


def test_an_unknown_device_is_one_line_that_names_it():
    need_portaudio()
    result = run("play", "--device", "gramophone")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert '"gramophone"' in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
def test_a_full_disk_under_standard_output_is_one_line():
    with Path("/dev/full").open("wb") as full:
        result = run("walk", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, "possibles: No space left on device\n")


@pytest.mark.parametrize("redirection", [">", "2>"])
def test_the_instrument_refuses_a_redirected_stream(terminal, tmp_path, redirection):
    shell = ["sh", "-c", f'"$@" {redirection}"$0"', str(log := tmp_path / "log"), *POSSIBLES]
    window = terminal(command=shell, size=(200, 24))
    assert window.wait_for_exit() == 1
    assert "nothing redirected" in window.text + log.read_text()


def test_help_names_every_command_and_version_the_version():
    listed = run("--help").stdout
    assert all(f"  {command} " in listed for command in COMMANDS)
    assert __version__ in run("--version").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "missing.json"], "missing.json"),
        (["walk", "broken.json"], "broken.json"),
        (["broken.json"], "broken.json"),
        (["show", "\x1b[31m.json"], "\\x1b[31m.json"),
        (["show", "--session", "../up"], "cannot hold '/'"),
        (["walk", "--bias", "2"], "--bias"),
        (["walk", "--bias", "nan"], "--bias"),
        (["walk", "--cells", "-1"], "--cells"),
        (["play", "--latency", "0"], "--latency"),
        (["sohw"], "neither a score file nor a command"),
        (["--colour"], "--colour"),
        ([], "needs a terminal"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(arguments, cause, tmp_path):
    (tmp_path / "broken.json").write_text("{")
    result = run(*arguments, cwd=tmp_path)
    assert result.returncode != 0
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert cause in result.stderr


@pytest.mark.parametrize("command", ["--help", "show", "walk", "sessions", "devices"])
def test_quick_commands_import_neither_numba_nor_textual(command):
    log = run(command, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
    assert log.returncode == 0
    assert "click" in imported
    assert not imported & {"numba", "textual"}


def test_a_reader_that_stops_early_gets_no_traceback():
    command = [*POSSIBLES, "walk", "--cells", "1000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
