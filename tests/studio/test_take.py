"""Keeping the take."""

import os
import time
from concurrent.futures import wait

import mido
import numpy as np
import pyloudnorm
import pytest
import soundfile

from possibles.analysis.pipeline import analyze
from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.preferences import Preferences
from possibles.engine.score import Layer, Score, Settings, Strip
from possibles.engine.studio import take
from possibles.engine.studio.stretch import last_stretch
from possibles.engine.studio.take import Takes
from support.components import RATE, onsets, said, until
from support.machines import arrange
from support.screens import playing
from support.trees import GROOVE, tree_of

BAR_FRAMES = 96_000  # at 120 bpm and 48 kHz


class Desk:
    """A machine that the test pulls on, so that minutes take moments."""

    def __init__(self, folder, phrase=GROOVE, **settings):
        self.deck = Deck(Score(tree_of(phrase), Settings(**settings)))
        self.machine = Machine(self.deck, seed=1, memory_s=take.MEMORY_S)
        self.machine.tune(48_000)
        self.machine.playing = True
        self.ticket, self.folder = Ticket(), folder
        self.ticket.grant(self.machine, latency_s=-3600)  # all that it makes has been heard
        self.takes = Takes(self.machine, folder)

    def play(self, seconds):
        return self.ticket.pull(round(seconds * self.machine.rate))

    def set(self, name, value, symbol=None):
        self.deck.update(self.deck.settings.set(name, value, symbol))

    def stretch(self):
        return last_stretch(self.machine.rings.cells_after(0))

    def keep(self, title="set", bars=None):
        self.takes.keep(title, bars)
        wait(self.takes.writing)
        return sorted(self.folder.iterdir())


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my takes"


def hits(path):
    """Each note of a MIDI file with its time, and the file's length."""
    found, time_s = [], 0.0
    for message in mido.MidiFile(path):
        time_s += message.time
        if message.type == "note_on":
            found.append((time_s, message.note))
    return found, time_s


def test_wav_and_midi_line_up_through_a_mute_and_a_change_of_tempo(folder):
    desk = Desk(folder, [0, 4, 1, 4], reverb=0)
    desk.play(2.6)
    desk.machine.bpm = 97
    desk.set("mute", True, 1)
    desk.play(5)
    midi, wav = desk.keep()
    (found, length_s), (samples, rate) = hits(midi), soundfile.read(wav)
    assert [note for _, note in found] == [36, 38, 36, 38, 36, 38, 36, 36, 36]
    assert length_s == pytest.approx(11 * 0.25 + 13 * 30 / 97, abs=1e-4)
    assert len(samples) / rate == pytest.approx(length_s, abs=1e-4)
    assert onsets(samples, rate, 0.2) / rate == pytest.approx([at for at, _ in found], abs=0.003)
    assert soundfile.info(wav).subtype == "PCM_24"
    loudness = pyloudnorm.Meter(rate, filter_class="DeMan").integrated_loudness(samples)
    is_held = analyze(samples.T, rate).true_peak_dbtp == pytest.approx(-1, abs=0.001)
    assert loudness == pytest.approx(-18, abs=0.1) or is_held
    assert said() == [f"Kept 3 bars (7 s) as {wav} and .mid"]


def test_the_midi_keeps_to_the_sound_of_cells_that_gave_way_to_a_clock(folder, monkeypatch):
    desk = Desk(folder, [0, 4], reverb=0)
    desk.play(2.1)
    cells = desk.machine.rings.cells_after(0)
    guessed = [cell._replace(bpm=(120, 200, 119.9)[cell.slot % 3]) for cell in cells]
    monkeypatch.setattr(desk.machine.rings, "cells_after", lambda _: guessed)
    midi, wav = desk.keep()
    found, length_s = hits(midi)
    assert [*(at for at, _ in found), length_s] == pytest.approx([0, 0.5, 1, 1.5, 2], abs=6e-4)
    assert soundfile.info(wav).duration == 2


def test_each_layer_has_a_named_track_through_changes_of_layers_and_a_cue(folder):
    desk = Desk(folder, [0, 4], cells_per_bar=4)
    desk.play(0.3)
    hats = Layer("hats", (Strip(voice="hat", velocity=55), Strip(voice="ride", note=59)))
    arrange(desk.deck, (tree_of([0, 1, 4, 4]), hats), 0)
    desk.machine.load(desk.deck)
    desk.play(1.6)
    arrange(desk.deck, 1)
    desk.play(1)
    deck = Deck(Score(tree_of([1, 4]), Settings(cells_per_bar=4, layers=(Layer("next"),))))
    desk.machine.load(deck)
    desk.machine.cue(deck)
    desk.play(1.2)
    found = {}
    for track in mido.MidiFile(desk.keep()[0]).tracks[1:]:
        cells = np.cumsum([message.time for message in track]) / 240
        pairs = zip(cells, track, strict=True)
        found[track.name] = [(at, m.note, m.velocity) for at, m in pairs if m.type == "note_on"]
    assert found == {
        "drums": [(at, 36, 100) for at in range(0, 12, 2)],
        "hats": [(4, 42, 55), (5, 59, 100)],
        "next": [(12, 38, 100), (14, 38, 100)],
    }


def test_a_take_is_the_last_two_minutes_and_pressing_twice_replaces_nothing(folder, monkeypatch):
    monkeypatch.setattr(time, "strftime", lambda pattern: "now")
    folder.mkdir()
    (mine := folder / "set-120bpm-now.wav").write_text("mine")
    desk = Desk(folder)
    desk.play(131)
    desk.takes.keep("set")
    names = [path.name.removeprefix("set-120bpm-now") for path in desk.keep()]
    assert names == ["-2.mid", "-2.wav", "-3.mid", "-3.wav", ".wav"]
    assert mine.read_text() == "mine"
    assert soundfile.info(folder / "set-120bpm-now-3.wav").frames == 59 * BAR_FRAMES


@pytest.mark.parametrize(("asked", "bars", "bpm"), [(4, 4, 240), (8, 8, 192), (16, 10, 171.43)])
def test_a_take_can_be_the_last_bars_and_is_named_for_their_tempo(folder, asked, bars, bpm):
    desk = Desk(folder, [0, 4])
    desk.play(7.9)  # into the last cell of four bars
    desk.machine.bpm = 240
    desk.play(6.3)
    midi, wav = desk.keep("house.json", asked)
    assert wav.name.startswith(f"house-{bpm}bpm-2")
    length_s = bars * 4 * 60 / bpm
    assert soundfile.info(wav).duration == pytest.approx(length_s, abs=1e-3)
    assert hits(midi)[1] == pytest.approx(length_s, abs=1e-3) and len(hits(midi)[0]) == 4 * bars


@pytest.mark.parametrize(
    ("title", "start"),
    [
        ("100%d.v2", "100%d.v2-"),
        ("../a/b\x1b\udcff", "a-b---"),
        ("--force", "force-"),
        ("default", "default-"),
        ("🥁" * 200, "🥁" * 48 + "-"),
    ],
)
def test_any_title_stays_text_in_a_takes_name(folder, title, start):
    desk = Desk(folder)
    desk.play(2.5)
    midi, wav = desk.keep(title)
    assert wav.name.startswith(f"{start}120bpm-") and midi == wav.with_suffix(".mid")


def test_a_quarantined_take_still_has_its_midi_and_says_why(folder):
    desk = Desk(folder, master=0)
    desk.play(2.1)
    (midi,) = desk.keep()
    assert len(hits(midi)[0]) == 5
    assert said() == [f"Kept 1 bar (2 s) as {midi}, but no audio was written: nothing sounded."]


def test_with_no_whole_bar_heard_it_says_so_and_writes_nothing(folder):
    desk = Desk(folder)
    desk.play(1.9)
    assert "one whole bar" in desk.takes.keep("set")
    desk.ticket.grant(desk.machine, latency_s=3600)
    desk.play(0.3)  # made, and not heard yet
    assert "one whole bar" in desk.takes.keep("set")
    assert not folder.exists()


def test_a_folder_that_cannot_be_made_is_named_with_the_fix(folder):
    folder.write_text("a file")
    desk = Desk(folder)
    desk.play(2.1)
    desk.takes.keep("set")
    wait(desk.takes.writing)
    assert [str(folder) in line and "config.toml" in line for line in said()] == [True]


HELD_UP = """
import os, sys, time
folder = os.path.dirname(__file__)
while not os.path.exists(folder + "/go"):
    time.sleep(0.01)
sys.path.remove(folder)
del sys.modules["wave"]
import wave
"""


def test_quitting_leaves_a_slow_take_to_a_child_that_finishes_it(folder, tmp_path, monkeypatch):
    (tmp_path / "wave.py").write_text(HELD_UP)  # as a slow disk or a first compile would
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(take, "FINISHING_S", 0)
    desk = Desk(folder)
    desk.play(2.1)
    desk.takes.keep("set")
    try:
        desk.takes.close()
        assert said() == [f"A take is still being written in {folder}."]
    finally:
        (tmp_path / "go").touch()
    wait(desk.takes.writing)
    midi, wav = sorted(folder.iterdir())
    assert (len(hits(midi)[0]), soundfile.info(wav).frames) == (5, BAR_FRAMES)


def test_a_take_never_spans_a_stop_and_waits_for_a_whole_bar_after_one(folder):
    desk = Desk(folder)
    desk.play(4.6)
    desk.machine.playing = False
    desk.play(1)
    assert [cell.bar for cell in desk.stretch().cells[::8]] == [0, 1]
    desk.machine.playing = True
    desk.play(3)
    assert [cell.bar for cell in desk.stretch().cells[::8]] == [0, 1]
    desk.play(1)
    assert ([cell.bar for cell in desk.stretch().cells[::8]], desk.stretch().since) == ([3], "Play")


def test_a_take_follows_a_cue_into_another_grid_in_both_files(folder):
    desk = Desk(folder, [0])
    desk.play(1)
    deck = Deck(Score(tree_of([1]), Settings(cells_per_beat=3, cells_per_bar=9)))
    desk.machine.load(deck)
    desk.machine.cue(deck)
    desk.play(4.2)
    midi, wav = desk.keep()
    metres = [
        (m.numerator, m.denominator) for m in mido.MidiFile(midi) if m.type == "time_signature"
    ]
    assert metres == [(4, 4), (3, 4)]
    assert mido.MidiFile(midi).length == pytest.approx(5) == soundfile.info(wav).duration
    times = np.cumsum([message.time for message in mido.MidiFile(midi)])
    struck = times[[message.type == "note_on" for message in mido.MidiFile(midi)]]
    assert struck == pytest.approx([*np.arange(8) / 4, *(2 + np.arange(18) / 6)])


def test_a_take_spans_going_home_and_a_change_of_session_but_not_a_broken_bar(folder):
    desk = Desk(folder)
    desk.play(1)
    desk.machine.go_home()
    desk.play(2)
    desk.deck = Deck(Score(tree_of([2]), Settings()))
    desk.machine.load(desk.deck)
    desk.machine.cue(desk.deck)
    desk.play(3.6)
    assert [cell.layers[0].symbol for cell in desk.stretch().cells] == GROOVE * 2 + [2] * 8
    desk.set("cells_per_beat", 4)
    desk.play(3)
    stretch = desk.stretch()
    assert (stretch.bars, stretch.since) == (2, "the grid changed")
    assert stretch.end_frame - stretch.cells[0].frame == BAR_FRAMES


def test_a_take_begins_after_a_change_of_rate(folder):
    desk = Desk(folder)
    desk.play(3)
    desk.machine.tune(44_100)
    assert "one whole bar" in desk.takes.keep("set")
    desk.play(3.1)
    info = soundfile.info(desk.keep()[1])
    assert (info.samplerate, info.frames) == (44_100, 88_200)


def test_a_cut_through_a_ringing_kick_does_not_click(folder):
    desk = Desk(folder, [0, 4, 4], bpm=240, cells_per_beat=4, cells_per_bar=1, reverb=0)
    desk.play(0.3)
    stretch = last_stretch(desk.machine.rings.cells_after(1)[:2])
    raw = desk.machine.memory.read(stretch.cells[0].frame, stretch.end_frame)
    cut = stretch.cut(desk.machine.memory, 48_000)
    assert np.abs(raw[[0, -1]]).min() > 0.01
    assert (np.abs(cut[[0, -1]]) < np.abs(raw[[0, -1]]) / 20).all()
    assert np.array_equal(cut[96:-96], raw[96:-96])


def test_the_takes_folder_can_be_set(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for written in ("~/beats", "beats", str(tmp_path / "beats")):
        assert Preferences(takes=written).takes_folder == tmp_path / "beats"


async def test_before_any_play_the_key_says_that_there_is_nothing_to_keep():
    async with playing() as player:
        await player.press("r")
        await player.see("Nothing to keep yet")


def test_a_take_kept_just_before_quitting_equals_the_sink_but_for_its_gain(
    sound_server, terminal, home
):
    recording, window = sound_server.record(), terminal("--latency=200", size=(160, 30))
    window.wait_for("Sound: default")
    window.press("> > > > > > > > > > > > space")
    until(lambda: window.read() or len(onsets(recording.samples(), RATE, 0.25)) >= 2)
    window.press("2 ] ,")
    start = onsets(recording.samples(), RATE, 0.01)[0]
    until(lambda: window.read() or len(recording.samples()) > start + 2.4 * RATE)
    window.press("r ctrl+q")
    assert window.wait_for_exit(120) == 0
    until(lambda: any((home / "takes").glob("[!.]*.wav")), 120)
    (wav,) = (home / "takes").glob("*.wav")
    assert str(wav.parent).encode() in window.received
    (kept, rate), sink = soundfile.read(wav), recording.stop()
    assert rate == RATE
    assert len(kept) >= 2 * RATE

    edge = 100  # the frames that are eased at either end
    kept, probe = kept[edge:-edge], kept[edge : edge + 2000, 0]
    near = sink[start - 200 : start + 3000, 0]
    at = start - 200 + np.argmax(np.correlate(near, probe))
    heard = sink[at : at + len(kept)]
    gain = (kept * heard).sum() / (heard * heard).sum()
    assert np.abs(kept - gain * heard).max() < 1e-5
