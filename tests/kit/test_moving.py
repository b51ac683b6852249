"""A kit outlives its session: taken from another, kept across cues, and saved with its samples."""

import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from possibles.engine.files import FileError
from possibles.engine.instrument import Command, Instrument
from possibles.engine.instrument.rig import Routing
from possibles.engine.kit import load_voice
from possibles.engine.kit.kit import kit_of, with_kit
from possibles.engine.preferences import Preferences, read_preferences
from possibles.engine.score import Layer, Score, Settings, Strip, read_score, write_score
from possibles.engine.sessions import Session, assign_cue, find_score
from possibles.engine.sessions.bundle import write_bundle
from possibles.engine.sessions.read_only import ReadOnlySession
from possibles.engine.tree import ROOT, Symbol
from support.components import said, until
from support.names import IS_WINDOWS, NO_FOLDER, NOT_TEXT
from support.screens import instrument, playing


def score_of(*layers):
    """Each layer is a list of (voice, sample) or (voice, sample, velocity), and plays its first."""

    def strip(voice, sample, velocity=100):
        return Strip(voice=voice, sample=sample and Path(sample), velocity=velocity)

    made = [
        Layer(f"layer {n}", tuple(strip(*s) for s in strips)) for n, strips in enumerate(layers)
    ]
    score = Score(None, Settings(bpm=240, cells_per_bar=2, layers=tuple(made)))
    for tree in score.trees:
        tree.plant(ROOT, Symbol.KICK)
    return score


def stems(settings, layer=0):
    return [strip.sample and strip.sample.stem for strip in settings.layers[layer].strips]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def drum(write, hit):
    return lambda name, hz=100: write(f"{name}.wav", hit(hz))


def test_a_kit_is_matched_by_voice_and_not_by_place():
    source = score_of(
        [("hat", "/h"), ("snare", "/ghost", 55), ("snare", "/s"), ("kick", None)],
        [("clap", "/c1"), ("clap", "/c2"), ("rim", None), ("rim", None)],
    )
    target = score_of(
        [("kick", "/old"), ("snare", None), ("snare", None, 40), ("ride", "/mine")],
        [("clap", None), ("hat", None, 55), ("clap", None), ("hat", None)],
    )
    after = with_kit(target.settings, kit_of(source.settings))
    assert stems(after) == [None, "s", "ghost", "mine"]
    assert stems(after, 1) == ["c1", "h", "c2", "h"]
    assert with_kit(source.settings, kit_of(source.settings)) == source.settings


async def test_the_kit_of_a_session_or_a_file_is_taken_as_one_step(tmp_path, drum):
    Session.adopt(score_of([("snare", drum("s")), ("kick", drum("k"))]), "donor").close()
    write_score(score_of([("kick", drum("other"))]), tmp_path / "file.json")
    async with playing(score_of([], [("clap", None), ("kick", None)])) as player:
        for source, expected in (("don", "k"), (f"{tmp_path}/fi", "other")):
            await player.press("ctrl+p")
            await player.type("take the kit")
            await player.press("enter")
            await player.see("Take the kit from")
            player.app.screen.query_one("Input").value = source
            await player.press("enter")
            await player.until(lambda: stems(player.instrument.settings)[0] == expected)  # noqa: B023
            assert stems(player.instrument.settings, 1) == [None, expected, None, None]
            assert "It has nothing for clap" in player.instrument.message
        await player.press("u")
        assert stems(player.instrument.settings) == ["k", "s", None, None]
        await player.press("u")
        assert stems(player.instrument.settings) == [None] * 4


def cue(opened, key, name):
    opened.do(Command(f"cue_{key}"))
    until(lambda: opened.tick() and opened.session.name == name)


@pytest.fixture
def cued(drum):
    Session.adopt(score_of([("hat", drum("h"))], [("kick", drum("k"))]), "one").close()
    Session.adopt(score_of([("kick", drum("own")), ("clap", drum("c"))]), "two").close()
    Session.adopt(score_of([("hat", None)]), "three").close()
    assign_cue(5, "two")
    assign_cue(6, "three")


def test_a_kept_kit_is_heard_across_cues_and_changes_no_session(cued, drum):
    with closing(instrument(session="one")) as opened:
        opened.do(Command("keep_kit"))
        opened.do(Command("playing", True))
        until(lambda: opened.machine.rate)
        cue(opened, 5, "two")
        assert [opened.deck.voice(0, s).sample.stem for s in (0, 1)] == ["k", "c"]
        assert "The kept kit plays in place of two's own kick." in said()
        opened.do(Command("strip", (1, {"sample": drum("new")})))
        opened.do(Command("bias", 0.5))
        assert stems(opened.deck.settings)[:2] == ["k", "new"]
        cue(opened, 6, "three")
        assert stems(opened.deck.settings)[0] == "h"  # which the session between had no place for
        opened.do(Command("strip", (0, {"sample": None})))
        assert stems(opened.deck.settings)[0] is None
        cue(opened, 5, "two")
        assert stems(opened.deck.settings)[0] == "k"
        until(lambda: read_preferences().keep_kit)
        opened.do(Command("keep_kit"))
        until(lambda: opened.deck.voice(0, 0).sample.stem == "own")
    assert stems(find_score(None, "two").settings)[:2] == ["own", "new"]
    assert stems(find_score(None, "three").settings) == [None] * 4


@pytest.mark.parametrize(("keeps", "heard"), [(True, "k"), (False, "own")])
def test_with_no_screen_a_cue_keeps_the_kit_only_if_asked(cued, keeps, heard):
    parts = ReadOnlySession("one", None), Routing(device="none"), Preferences(keep_kit=keeps)
    with closing(Instrument(*parts)) as opened:
        cue(opened, 5, "two")
        assert stems(opened.deck.settings)[0] == heard


def test_a_folder_with_samples_plays_the_same_after_the_originals_have_gone(tmp_path, drum):
    odd = f"con- --{NOT_TEXT}-" if IS_WINDOWS else f'con: "{NOT_TEXT}?"'
    paths = [drum("a/Hit", 60), drum("b/hit", 200), drum(f"c/{odd}", 500)]
    score = score_of([("kick", p) for p in paths], [("snare", paths[1], 55)])
    before = [load_voice("kick", path, 48_000).table for path in paths]
    assert write_bundle(score, tmp_path / "my beat") == []
    for folder in "abc":
        shutil.rmtree(tmp_path / folder)
    friend = (tmp_path / "my beat").rename(tmp_path / "friend")

    assert names(friend / "samples") == ["Hit.wav", "con- ----.wav", "hit 2.wav"]
    assert str(tmp_path) not in (friend / "my beat.json").read_text()
    moved = read_score(friend / "my beat.json")
    for strip, table in zip(moved.settings.strips, before, strict=False):
        assert np.array_equal(load_voice("kick", strip.sample, 48_000).table, table)
    assert stems(moved.settings, 1)[0] == "hit 2" and moved.motifs == score.motifs


def test_only_sounds_are_given_away_and_no_folder_is_written_over(tmp_path, drum):
    (diary := tmp_path / "diary.txt").write_text("Dear diary")
    score = score_of([("kick", drum("k")), ("snare", diary), ("hat", tmp_path / "gone.wav")])
    assert write_bundle(score, tmp_path / "out") == [diary, tmp_path / "gone.wav"]
    assert stems(read_score(tmp_path / "out/out.json").settings) == ["k", None, None, None]
    before = sorted(tmp_path.rglob("*"))
    assert names(tmp_path / "out/samples") == ["k.wav"]
    for name, cause in (("out", "exists"), ("diary.txt", "exists"), ("no/such", NO_FOLDER)):
        with pytest.raises(FileError, match=cause):
            write_bundle(score, tmp_path / name)
    assert sorted(tmp_path.rglob("*")) == before


async def test_save_with_samples_from_the_palette(tmp_path, drum):
    async with playing(score_of([("kick", drum("k"))])) as player:
        await player.press("ctrl+p")
        await player.type("save with")
        await player.press("enter")
        await player.see("test with samples")
        player.app.screen.query_one("Input").value = f"{tmp_path}/gift"
        await player.press("enter")
        await player.until(lambda: player.instrument.message.startswith("Saved"))
    sample = read_score(tmp_path / "gift/gift.json").settings.strips[0].sample
    assert sample == tmp_path / "gift/samples/k.wav" and sample.is_file()
