"""Samples through the machine, the instrument and `play`."""

from contextlib import closing

import numpy as np
import pytest

from possibles.engine.kit import load_voice
from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.score import Score, Settings, read_score
from possibles.engine.score.writing import write_score
from possibles.engine.tree import ROOT, Symbol, Tree
from support.components import said, until
from support.names import NOT_TEXT
from support.screens import instrument
from support.signals import RATE, between, sine
from support.terminal import run

KICK = Symbol.KICK
CELL = RATE // 4


def kicks(sample, **settings):
    tree = Tree()
    tree.plant(ROOT, KICK)
    return Score(tree, Settings(**settings).set("sample", sample, KICK))


def start(score):
    machine, ticket = Machine(Deck(score, dry=True), seed=1), Ticket()
    machine.tune(RATE)
    ticket.grant(machine)
    machine.playing = True
    return machine, ticket


def test_a_swap_waits_for_the_next_hit_and_lets_the_last_ring_on(write):
    old, new = write("old.wav", sine(210, 0.5, 0.9)), write("new.wav", sine(330, 0.5, 0.2))
    machine, ticket = start(kicks(old))
    before = ticket.pull(CELL + CELL // 2)
    machine.deck.update(machine.deck.settings.set("sample", new, KICK))
    machine.load(machine.deck)
    machine.tidy()
    heard = np.concatenate([before, ticket.pull(4 * CELL)])[:, 0]

    expected = np.zeros(len(heard) + RATE)
    for cell in machine.rings.cells_after(0):
        table = load_voice(KICK, old if cell.number <= 2 else new, RATE).table[0, 0]
        expected[cell.frame : cell.frame + len(table)] += table
    expected = expected[: len(heard)]
    assert heard / abs(heard).max() == pytest.approx(expected / abs(expected).max(), abs=1e-5)


def test_long_samples_layer_within_a_bound_and_never_click(write):
    path = write("drone.wav", 0.5 * np.cos(2 * np.pi * 64 * np.arange(12 * 8000) / 8000), 8000)
    _, ticket = start(kicks(path, bpm=240, cells_per_beat=4))  # so that every layer is in phase
    heard = ticket.pull(12 * RATE)[:, 0]
    one = abs(heard[: RATE // 20]).max()
    assert 23 < abs(heard).max() / one < 26
    assert abs(between(heard, 3000, 20_000)[:-RATE]).max() < 0.002 * one


def swapped(playing, server, tones):
    """What is heard as each tone comes in, in a list; or nothing, if the computer fell behind."""
    dropouts, recording = playing.machine.dropouts, server.record()
    for tone in tones:
        playing.set("sample", tone, KICK)
        until(lambda: playing.deck.voice(0, KICK).sample == tone)  # noqa: B023
        enough = len(recording.samples()) + 1.3 * server.rate  # until only this tone rings
        until(lambda: playing.tick() and len(recording.samples()) > enough)  # noqa: B023
    heard = recording.stop()[:, 0]
    return [heard] if playing.machine.dropouts == dropouts else []


def test_swapping_on_a_real_sound_server_leaves_no_gap_or_click(sound_server, write):
    pitches = (208, 416, 832)
    tones = [write(f"{hz}.wav", sine(hz, 0.5, 1.0)) for hz in pitches]
    score = kicks(tones[0], glue=0, reverb=0, master=0.3)
    with closing(instrument(score, device=None, latency_ms=150)) as playing:
        playing.play(True)
        until(lambda: playing.tick() and playing.trace.last and playing.trace.last.number > 2)
        heard, rate = until(lambda: swapped(playing, sound_server, tones), 90)[0], sound_server.rate
    peak, inner = abs(heard).max(), slice(rate // 10, -rate // 10)
    assert all(abs(between(heard, hz - 20, hz + 20, rate)).max() > peak / 5 for hz in pitches)
    assert abs(between(heard, 5000, 20_000, rate)[inner]).max() < 0.02 * peak
    assert np.diff(np.flatnonzero(abs(heard[inner]) > peak / 100)).max() < 0.003 * rate


def voices_of(path):
    with closing(instrument(path=path)) as opened:
        opened.prepare()
        until(lambda: opened.rig.machine.rate, 120)
        opened.tick()
        return [opened.deck.voice(0, symbol) for symbol in range(4)], said()


@pytest.mark.parametrize("name", ["kit/kick é.wav", f"kit/{NOT_TEXT}.wav"])
def test_a_score_finds_its_samples_after_they_move_together(tmp_path, write, hit, name):
    sample, song = write(f"song/{name}", hit(90)), tmp_path / "song" / "song.json"
    write_score(kicks(None), song)
    with closing(instrument(path=song)) as opened:
        opened.set("sample", sample, KICK)
        opened.session.save_as(song)
    table = load_voice(KICK, sample, RATE).table
    moved = song.parent.rename(tmp_path / "moved") / song.name

    voices, notices = voices_of(moved)
    assert voices[KICK].sample == moved.parent / name and notices == []
    assert np.array_equal(voices[KICK].table, table)


def test_play_sounds_a_moved_sample_and_names_a_missing_one(tmp_path, write, sound_server):
    score = kicks(write("song/tone.wav", sine(1234, 0.5, 0.2)), cells_per_bar=2)
    score.settings = score.settings.set("sample", tmp_path / "song" / "gone.wav", Symbol.SNARE)
    write_score(score, tmp_path / "song" / "song.json")
    moved = (tmp_path / "song").rename(tmp_path / "moved")
    recording = sound_server.record()
    result = run("play", moved / "song.json", "--bars", 1)
    heard = recording.stop()[:, 0]
    power = abs(np.fft.rfft(heard))
    assert power.argmax() * sound_server.rate / len(heard) == pytest.approx(1234, abs=5)
    assert result.returncode == 0 and "tone.wav" not in result.stderr
    assert result.stderr.count(f"built-in snare stands in for {moved / 'gone.wav'}") == 1


def test_a_missing_sample_is_told_once_and_keeps_its_entry(tmp_path, write, hit):
    song, gone = tmp_path / "song.json", tmp_path / "gone.wav"
    write_score(kicks(gone), song)
    with closing(instrument(path=song)) as opened:
        opened.prepare()
        until(lambda: opened.rig.machine.rate, 120)
        opened.set("sample", write("snare.wav", hit(0)), Symbol.SNARE)
        until(lambda: opened.deck.voice(0, Symbol.SNARE).sample)
        opened.tick()
        opened.session.save_as(song)
        assert ["gone.wav" in notice for notice in said()] == [True]
    assert read_score(song).settings.strips[KICK].sample == gone
