"""What is typed or chosen around the bar line at which another session comes in."""

import time
from contextlib import closing

import pytest

from possibles.engine import notices
from possibles.engine.instrument import Command
from possibles.engine.score import Score, Settings
from possibles.engine.sessions import Session, assign_cue, find_score
from support.components import until
from support.screens import instrument, playing
from support.trees import tree_of, weights

ENDLESS = Settings(bpm=40, cells_per_bar=64)


@pytest.fixture(autouse=True)
def bridge():
    Session.adopt(Score(tree_of([2])), "bridge").close()
    assign_cue(5, "bridge")


def arrive(opened, name):
    until(lambda: opened.tick() and opened.session.name == name)


async def test_an_edit_under_a_cue_is_seen_and_said_to_stay_in_the_session_on_screen():
    async with playing(Score(tree_of([0]), ENDLESS), "verse") as player:
        await player.press("space")
        await player.until(lambda: player.instrument.trace.last)
        await player.press("5")
        await player.see("Cued: bridge")
        player.instrument.do(Command("write", 1))
        assert player.instrument.message == "That edit stays in verse."
        await player.see("2 motifs")
    assert weights(find_score(None, "verse").tree) == {(0,): 1, (1,): 1}


@pytest.mark.parametrize("begun", [Command("write", 1), Command("vary")])
def test_typing_that_a_cue_interrupts_writes_nothing_in_the_new_session_until_a_pause(begun):
    with closing(instrument(Score(tree_of([0])), "verse")) as opened:
        opened.do(begun, now_s := time.monotonic())
        opened.post(Command("cue_5"))  # as a pedal would
        arrive(opened, "bridge")
        for after_s, command in enumerate(
            [Command("write", 3), Command("move_in"), Command("heavier")]
        ):
            opened.do(command, now_s + after_s * 0.4)
        assert weights(opened.editor.tree) == {(2,): 1}
        opened.do(Command("heavier"), now_s + 2)
        assert weights(opened.editor.tree) == {(2,): 2}


def test_what_is_typed_straight_after_a_cue_key_is_for_the_new_session():
    with closing(instrument(Score(tree_of([0])), "verse")) as opened:
        opened.do(Command("write", 1), now_s := time.monotonic())
        opened.do(Command("cue_5"), now_s)
        arrive(opened, "bridge")
        opened.do(Command("write", 3), now_s)
        assert weights(opened.editor.tree) == {(2,): 1, (3,): 1}


@pytest.mark.parametrize(
    ("keys", "title"),
    [
        ("ctrl+p r e n a m e enter x", "Rename drums"),
        ("ctrl+p i t s space o w n enter", "Bias of drums"),
        ("V enter down", "Strip 1"),
        ("ctrl+s", "Save default"),
    ],
)
async def test_a_dialog_that_a_cue_overtakes_changes_nothing(keys, title, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with playing() as player:
        await player.press(keys)
        await player.see(title)
        player.instrument.post(Command("cue_5"))
        await player.until(lambda: player.instrument.session.name == "bridge")
        await player.press("enter")
        await player.see("asked of the session before")
    assert find_score(None, "bridge").settings == find_score(None, None).settings == Settings()
    assert not list(tmp_path.glob("*.json"))


def test_a_files_notices_are_not_said_again_at_each_cue(tmp_path):
    (path := tmp_path / "song.json").write_text('{"title": "x", "tree": {"c": [{"s": 0}]}}')
    with closing(instrument(path=path)) as opened:
        assert any("Unknown key" in notice for notice in notices.take())
        for target, name in ("bridge", "bridge"), (path, "song.json"):
            opened.do(Command("open", target))
            arrive(opened, name)
        assert not any("Unknown key" in notice for notice in notices.take())
