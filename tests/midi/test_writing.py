import subprocess
import sys
from collections import Counter
from itertools import accumulate, repeat

import mido
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from possibles.engine.files import FileError
from possibles.engine.midi.learning import learn
from possibles.engine.midi.metre import Grid
from possibles.engine.midi.tracks import TrackLabel, strips_from_label
from possibles.engine.midi.writing import TrackCell, write_sections
from possibles.engine.score import Layer, Strip
from possibles.engine.tree import Symbol
from support.drumming import phrases, spelt
from support.midi_files import cell, write_midi

KICK, SNARE, COWBELL, CRASH, REST = Symbol


def written(path, symbols, cells_per_beat=2, cells_per_bar=8, bpm=120):
    cells = (cell(Symbol(symbol), False, bpm) for symbol in symbols)
    write_midi(cells, path, cells_per_beat=cells_per_beat, cells_per_bar=cells_per_bar)
    return path


def events(path):
    """(beat, message), as mido reads them."""
    file, tick = mido.MidiFile(path), 0
    return [((tick := tick + m.time) / file.ticks_per_beat, m) for m in file.tracks[0]]


def test_another_reader_finds_the_notes_tempos_seams_and_last_bar_line(tmp_path):
    symbols = [KICK, REST, SNARE, None, COWBELL, CRASH, KICK]
    cells = [cell(s, at in (0, 4), 120 if at < 3 else 75) for at, s in enumerate(symbols)]
    write_midi(cells, tmp_path / "a.mid", cells_per_beat=2, cells_per_bar=5)

    def of(kind, *names):
        found = [(at, m) for at, m in events(tmp_path / "a.mid") if m.type == kind]
        return [(at, *(getattr(m, name) for name in names)) for at, m in found]

    notes = [(0, 9, 36), (1, 9, 38), (2, 9, 56), (2.5, 9, 49), (3, 9, 36)]
    assert of("note_on", "channel", "note") == notes
    assert of("note_off", "channel", "note") == [(at + 0.25, *note) for at, *note in notes]
    assert of("set_tempo", "tempo") == [(0, 500_000), (1.5, 800_000)]
    assert of("time_signature", "numerator", "denominator") == [(0, 5, 8)]
    assert of("marker") == [(0,), (2,)]
    assert of("end_of_track") == [(5,)]


@pytest.mark.parametrize("cells_per_beat", [2, 3, 4])
def test_every_grid_comes_back_and_meets_a_sequencers_bar_lines(tmp_path, cells_per_beat):
    for cells_per_bar in range(1, 65):
        bar = [KICK] + [REST] * (cells_per_bar - 1)
        path = written(tmp_path / "a.mid", bar * 3, cells_per_beat, cells_per_bar)
        learnt = learn([path])
        assert learnt.report.grid == (cells_per_beat, cells_per_bar)
        assert phrases(learnt.score.tree) == {spelt(bar): 3}
        (_, signature), *_, (end, _) = events(path)
        assert end / (4 * signature.numerator / signature.denominator) in (1, 3)


@settings(max_examples=200)
@given(st.integers(2, 4), st.integers(1, 64), st.integers(4000, 24000), st.data())
def test_learning_gives_back_the_same_bars_grid_and_tempo(
    tmp_path_factory, cells_per_beat, cells_per_bar, hundredths, data
):
    bar = st.lists(st.sampled_from(Symbol), min_size=cells_per_bar, max_size=cells_per_bar)
    choices = [data.draw(bar), data.draw(bar), [REST] * cells_per_bar]
    bars = data.draw(st.permutations([*choices, choices[0], [CRASH] * cells_per_bar]))
    path, grid = tmp_path_factory.getbasetemp() / "back.mid", (cells_per_beat, cells_per_bar)
    score = learn([written(path, [s for bar in bars for s in bar], *grid, hundredths / 100)]).score
    assert phrases(score.tree) == Counter(map(spelt, bars))
    assert (score.settings.cells_per_beat, score.settings.cells_per_bar) == grid
    assert (score.settings.bpm, score.notices) == (hundredths / 100, [])


def test_a_file_edited_off_its_grid_is_learnt_afresh(tmp_path):
    file = mido.MidiFile(written(tmp_path / "a.mid", [KICK, SNARE] * 4))
    file.tracks[0].insert(-1, mido.Message("note_on", channel=9, note=56, velocity=100))
    file.save(tmp_path / "a.mid")
    assert phrases(learn([tmp_path / "a.mid"]).score.tree) == {"K.S.K.S.K.S.K.Sc": 1}


def test_a_silence_longer_than_one_wait_can_spell_keeps_its_length(tmp_path):
    path = tmp_path / "a.mid"
    write_midi(repeat(cell(None, False, 120), 1_200_000), path, cells_per_beat=2, cells_per_bar=8)
    assert events(path)[-1][0] == 600_000
    assert max(message.time for _, message in events(path)) < 2**28


def test_a_failed_write_leaves_the_old_file(tmp_path):
    before = written(tmp_path / "a.mid", [KICK]).read_bytes()
    with pytest.raises(ValueError, match="9"):
        written(tmp_path / "a.mid", [SNARE, 9])
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
    with pytest.raises(FileError):
        written(tmp_path / "gone" / "a.mid", [KICK])


def test_the_note_numbers_come_without_heavy_imports():
    code = "import sys, possibles.engine.midi; print({'numpy', 'mido'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_each_layer_has_a_named_track_through_changes_of_grid_and_layers(tmp_path):
    strips = (Strip(voice="hat", velocity=55), Strip(voice="shaker", note=54))
    tracks = [TrackLabel.of(Layer()), TrackLabel.of(Layer("🥁" * 40, strips))]
    both = [
        (120, [TrackCell(36, seam=True), TrackCell(42, 55, True)]),
        (120, [TrackCell(), TrackCell(54, 100, True)]),
    ]
    sections = [(Grid(2, 4), both), (Grid(4, 4), [(60, []), (60, [TrackCell(38)])])]
    write_sections(sections, tmp_path / "a.mid", tracks)
    file = mido.MidiFile(tmp_path / "a.mid", charset="utf-8")

    def of(track, kind, *names):
        timed = zip(accumulate(m.time for m in file.tracks[track]), file.tracks[track], strict=True)
        return [(at / 480, *(getattr(m, n) for n in names)) for at, m in timed if m.type == kind]

    assert (file.type, [track.name for track in file.tracks]) == (1, ["", "drums", tracks[1].name])
    assert of(0, "set_tempo", "tempo") == [(0, 500_000), (2, 1_000_000)]
    assert (of(0, "marker"), of(0, "note_on")) == ([(0,)], [])
    assert of(1, "note_on", "note", "velocity") == [(0, 36, 100), (2.25, 38, 100)]
    assert of(2, "note_on", "note", "velocity") == [(0, 42, 55), (0.5, 54, 100)]
    assert [of(track, "end_of_track") for track in range(3)] == [[(3,)]] * 3
    (_, label), *seams = of(2, "text", "text")
    assert seams == [(0, "phrase"), (0.5, "phrase")]
    sounds = (("hat", 42, 55), ("shaker", 54, 100), ("cowbell", 56, 100), ("crash", 49, 100))
    assert (strips_from_label(label.encode()), strips_from_label(b"phrase")) == (sounds, None)
