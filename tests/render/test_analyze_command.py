import csv
import json
import os
import sys
from pathlib import Path

import numpy as np
import pyloudnorm
import pytest
import soundfile
from rich.cells import cell_len
from rich.console import Console

from possibles.engine.render.describing import analyze_score
from possibles.engine.render.rendering import render_audio
from possibles.engine.score import Score, Settings, default_score, write_score
from support.trees import tree_of

RATE = 44_100
HEARD = ("kind", "pitch_hz", "length_s")
PEAK = "true_peak_dbtp"


def ping(name, hz, level=0.5):
    t = np.arange(RATE // 2) / RATE
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)  # noqa: PTH103, PTH120
    soundfile.write(os.fsencode(name), level * np.sin(2 * np.pi * hz * t) * np.exp(-t / 0.1), RATE)


def test_a_score_is_measured_on_the_walk_that_seed_7_renders(folder):
    report = analyze_score(default_score())
    render_audio(default_score(), folder / "a.wav", seed=7, raw=True)
    written = soundfile.read("a.wav", frames=int(17.1 * RATE))[0]
    meter = pyloudnorm.Meter(RATE, filter_class="DeMan")
    assert report.tag == "w1"
    assert report.loudness.integrated_lufs == pytest.approx(
        meter.integrated_loudness(written), abs=0.01
    )
    assert report.vet.peak == pytest.approx(abs(written.mean(axis=1)).max(), abs=1e-6)


def test_rests_before_the_first_hit_do_not_slow_a_score_s_attack():
    prompt, late = (analyze_score(Score(tree_of(p))) for p in ([1, 4, 4, 4], [4, 4, 4, 1]))
    assert late.descriptors.attack_s == pytest.approx(prompt.descriptors.attack_s, abs=0.05)


def test_a_silent_or_impossible_score_is_a_result_with_its_reason():
    muted = Score(default_score().tree, Settings(master=0))
    assert (analyze_score(muted).quarantine, analyze_score(muted).detail) == (
        "silent",
        "the master is at 0",
    )
    assert analyze_score(Score(settings=Settings(bpm=900))).quarantine == "out_of_domain"


def test_json_has_an_object_an_input_in_order_and_goes_on_past_bad_ones(possibles, folder):
    ping("z.wav", 100), ping("pack/b.flac", 200), ping("pack/a.wav", 200, level=0)
    write_score(default_score(), folder / "pack" / "c.json")
    (folder / "pack" / "notes.json").write_text('{"author": "unknown"}')
    (folder / "false.mp3").write_bytes(b"\xff\xfb\x90\x00not audio" * 500)
    (folder / "fast.json").write_text('{"params": {"bpm": 900}, "tree": {}}')
    (folder / "bare").mkdir()
    result = possibles(
        "analyze", "z.wav", "gone.wav", "pack", "false.mp3", "fast.json", "bare", "--json"
    )
    tone, gone, silent, flac, score, false, fast, bare = found = json.loads(result.out)
    assert [os.path.basename(each["path"]) for each in found] == [  # noqa: PTH119
        *("z.wav", "gone.wav", "a.wav", "b.flac", "c.json", "false.mp3", "fast.json", "bare")
    ]
    assert list(tone) == ["path", "quarantine", *HEARD, "vet", "loudness", "descriptors", PEAK]
    assert [silent[key] for key in HEARD] == [None] * 3
    assert (tone["pitch_hz"], flac["pitch_hz"]) == pytest.approx((100, 200), abs=1)
    assert score["kind"] == "other"
    assert tone["descriptors"]["centroid_mean:f1"] < flac["descriptors"]["centroid_mean:f1"]
    assert (silent["quarantine"], "crest:w1" in score["descriptors"]) == ("silent", True)
    assert (fast["quarantine"], fast["place"], fast["value"]) == (
        "out_of_domain",
        "params.bpm",
        900,
    )
    assert result.err.splitlines() == [f"possibles: {bad['error']}" for bad in (gone, false, bare)]
    assert result.status == 1


def test_a_quarantine_is_not_an_error(possibles):
    ping("a.wav", 100, level=0)
    result = possibles("analyze", "a.wav")
    assert (result.status, result.err, "quarantined: silent" in result.out) == (0, "", True)


def test_with_no_path_it_is_the_session_and_on_the_phrase_its_four_voices(possibles):
    assert "bass-heavy" in possibles("analyze").out
    voices = json.loads(possibles("analyze", "--phrase", "--json").out)
    assert [voice["voice"] for voice in voices] == ["kick", "snare", "cowbell", "crash"]
    assert (
        voices[0]["descriptors"]["bass_fraction:p2"] > voices[3]["descriptors"]["bass_fraction:p2"]
    )


def test_only_a_one_shot_is_given_a_punch(possibles):
    ping("a.wav", 100)
    assert "punch" in possibles("analyze", "a.wav").out
    assert "punch" not in possibles("analyze").out


def test_like_ranks_the_nearest_first_and_the_quarantined_last(possibles):
    for name, hz in (("a", 3000), ("b", 0), ("c", 110), ("d", 100)):
        ping(f"pack/{name}.wav", hz)
    arguments = ("analyze", "pack", "--like", "pack/d.wav")
    found = json.loads(possibles(*arguments, "--json").out)
    assert [each["path"][-5] for each in found] == list("dcab")
    assert (found[0]["score"], found[-1]["score"]) == (0, -50)
    rows = list(csv.DictReader(possibles(*arguments, "--csv").out.splitlines()))
    assert [float(row["score"]) for row in rows] == [each["score"] for each in found]
    assert [rows[1][key] for key in HEARD] == [str(found[1][key]) for key in HEARD]
    assert float(rows[1]["crest:p2"]) == found[1]["descriptors"]["crest:p2"]
    assert possibles(*arguments).out.splitlines()[1].split()[:2] == ["0.00", "d.wav"]
    refused = possibles("analyze", "pack", "--like", "pack/b.wav")
    assert (refused.status, refused.out, "quarantined" in refused.err) == (1, "", True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are not Unicode")
def test_file_names_stay_text_in_every_format(possibles):
    names = ["=1+1.wav", "[red]:smile:.wav", "a\x1b[2J\n\x9b.wav", os.fsdecode(b"caf\xe9.wav")]
    for name in names:
        ping(name, 100)
    table, rows, found = (possibles("analyze", *names, *f).out for f in ([], ["--csv"], ["--json"]))
    assert all(line.isprintable() for text in (table, rows, found) for line in text.split("\n"))
    assert "[red]:smile:.wav" in table
    paths = [row["path"] for row in csv.DictReader(rows.splitlines())]
    assert paths[:2] == ["./=1+1.wav", names[1]]
    assert paths[3] == f"{Path.cwd().as_uri()}/caf%E9.wav"
    assert [each["path"] for each in json.loads(found)] == names


@pytest.mark.parametrize("columns", [20, 40, 80, 200])
@pytest.mark.parametrize("count", [1, 3, 20])
def test_the_table_fits_the_terminal(possibles, monkeypatch, columns, count):
    for number in range(count):
        ping(f"pack/{'太鼓' * number}{number}.wav", 100 * number + 100)
    monkeypatch.setenv("COLUMNS", str(columns + Console().legacy_windows))  # there Rich spares one
    out = possibles("analyze", "pack").out
    assert max(map(cell_len, out.splitlines())) <= columns
    assert columns < 80 or out.count("tonal, ") == count
