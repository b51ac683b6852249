"""The built-in voices are printed and vetted once."""

import numpy as np
import pytest

from possibles import PossiblesError
from possibles.dsp.voices import print_voice
from possibles.engine.kit import voice

load = voice.built_in.__wrapped__  # as a fresh start would


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(voice, "_cache_stem", lambda: tmp_path / "voices" / "stem")
    return tmp_path / "voices"


def test_a_later_start_reads_the_same_samples_and_prints_nothing(folder, monkeypatch):
    wanted = [("hat", 44_100), ("hat", 48_000), ("kick", 44_100)]
    for each in wanted:
        load(*each)
    monkeypatch.delattr(voice, "print_voice")
    for each in wanted:
        table = load(*each).table
        assert table.dtype == np.float32 and np.array_equal(table, print_voice(*each))


def test_a_damaged_file_is_printed_again(folder):
    table = load("hat", 44_100).table
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:-4] + b"\xff" * 4)
    assert np.array_equal(load("hat", 44_100).table, table) and file.read_bytes() == whole


def test_a_voice_that_fails_the_gate_is_not_kept(folder, monkeypatch):
    monkeypatch.setattr(voice, "print_voice", lambda *_: np.zeros((1, 1, 999), np.float32))
    with pytest.raises(PossiblesError, match="fails at 44100 Hz"):
        load("hat", 44_100)
    assert not folder.exists()
