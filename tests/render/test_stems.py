import shutil

import numpy as np
import pytest
import soundfile

from possibles.engine.files import FileError
from possibles.engine.render.rendering import render_audio
from possibles.engine.score import Score
from support.trees import tree_of


def render(folder, phrase, **options):
    options = {"bars": 1, "rate": 8000, "stems": True, "force": True} | options
    return render_audio(Score(tree_of(phrase)), folder / "t.wav", **options).notices


def test_a_forced_render_removes_the_earlier_stems_and_nothing_else(tmp_path):
    render(tmp_path, [0, 1])
    for name in ("t-vocals.wav", "t-crash.flac"):
        shutil.copy(tmp_path / "t-snare.wav", tmp_path / name)
    soundfile.write(tmp_path / "t-cowbell.wav", np.ones((99, 2)), 8000, "PCM_24")
    left, removed = sorted(render(tmp_path, [0, 4], bars=2))
    assert "t-cowbell.wav is not of this render" in left and "t-snare.wav, a stem" in removed
    names = {path.name for path in tmp_path.glob("t*")}
    assert names == {"t.wav", "t-kick.wav", "t-vocals.wav", "t-crash.flac", "t-cowbell.wav"}


def test_a_render_without_stems_names_the_earlier_ones_and_a_later_one_removes_them(tmp_path):
    render(tmp_path, [0, 1])
    assert ["was left" in notice for notice in render(tmp_path, [0], stems=False, bars=2)] == [
        True
    ] * 2
    render(tmp_path, [0])
    assert {path.name for path in tmp_path.glob("t*")} == {"t.wav", "t-kick.wav"}


def test_a_rate_that_flac_cannot_hold_is_named(tmp_path):
    score, path = Score(tree_of([0])), tmp_path / "c.flac"
    with pytest.raises(FileError, match="multiple of 10; use 65540"):
        render_audio(score, path, bars=1, rate=65537)
    for rate in (65535, 65540):
        render_audio(score, path, bars=1, rate=rate, force=True)
        assert soundfile.info(path).samplerate == rate
