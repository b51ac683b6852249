import re
import signal
import subprocess
import sys

import orjson
import pytest
import soundfile

from possibles.engine.score import default_score, write_score
from support.components import until
from support.terminal import POSSIBLES


def test_the_reported_seed_repeats_the_render(possibles, folder):
    first = possibles("render", "-o", "a.wav", "--bias", 0.5, "--bpm", 150, "--rate", 48_000)
    assert re.search(r"loudness +-\d+\.\d LUFS.*\ngain +[+-]\d+\.\d dB\npull-down", first.out)
    seed = re.search(r"seed +(\d+)", first.out)[1]
    possibles(
        "render", "-o", "b.wav", "--bias", 0.5, "--bpm", 150, "--rate", 48_000, "--seed", seed
    )
    assert (folder / "a.wav").read_bytes() == (folder / "b.wav").read_bytes()
    assert 12.8 + 1.09 < soundfile.info("a.wav").duration < 12.8 + 4


def test_a_stem_that_exists_is_replaced_only_with_force(possibles, folder):
    (stem := folder / "a-kick.wav").write_text("old")
    refused = possibles("render", "-o", "a.wav", "--stems")
    assert (refused.status, "a-kick.wav exists" in refused.err) == (1, True)
    assert [path.read_text() for path in folder.iterdir()] == ["old"]
    assert "a-snare.wav" in possibles("render", "-o", "a.wav", "--stems", "--force").out
    assert soundfile.info(stem).frames == soundfile.info("a.wav").frames


def test_a_sample_that_is_missing_is_said_once(possibles, folder):
    score = default_score()
    score.settings = score.settings.set("sample", folder / "gone.wav", 0)
    write_score(score, folder / "a.json")
    result = possibles("render", "a.json", "-o", "a.wav", "--stems")
    assert (result.status, result.err.count("gone.wav")) == (0, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-o a.mp3", ".wav, .flac or .mid"),
        ("-o a.mid --raw --rate 48000", "--raw"),
        ("-o a.mid --stems", "--stems"),
        ("-o nowhere/a.wav", "no folder nowhere"),
        ("-o a.wav --bars 99999", "fewer bars"),
        ("-o a.wav --bpm nan", "not a number"),
        ("-o a.wav --session nobody", "no session"),
        ("fast.json -o a.wav", "params.bpm is 900"),
        ("empty.json -o a.mid", "no MIDI was written: nothing is written"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(possibles, folder, arguments, words):
    (folder / "fast.json").write_bytes(orjson.dumps({"params": {"bpm": 900}, "tree": {}}))
    (folder / "empty.json").write_bytes(orjson.dumps({"tree": {"root": {"c": []}}}))
    result = possibles("render", *arguments.split())
    (line,) = result.err.splitlines()
    assert (bool(result.status), result.out, words in line) == (True, "", True)
    assert len(list(folder.iterdir())) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_draft_behind(folder, ending):
    command = [*POSSIBLES, "render", "-o", "a.flac", "--raw", "--bars", "3000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        until(lambda: any(path.stat().st_size > 1e5 for path in folder.iterdir()), 120, str)
        process.send_signal(ending)
        assert "Traceback" not in process.communicate()[1]
    assert (process.returncode, list(folder.iterdir())) == (130, [])
