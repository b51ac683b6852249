"""Switching, opening and saving, by keyboard."""

import pytest
from textual import events

from possibles.engine.score import Score, Settings, read_score, write_score
from possibles.engine.sessions import Session, assign_cue, cues, find_score
from possibles.engine.tree import Symbol
from support.midi_files import cell, write_midi
from support.screens import playing
from support.trees import tree_of, weights


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work" / "grooves").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


async def choose(player, key, text):
    await player.press(f"{key} ctrl+u")
    await player.type(text)
    await player.press("enter")


async def test_a_switch_while_playing_waits_for_the_bar_line_and_keeps_the_tempo():
    Session.adopt(Score(tree_of([2]), Settings(bpm=77)), "bridge").close()
    assign_cue(5, "bridge")
    async with playing(Score(tree_of([0]), Settings(bpm=200)), "verse") as player:
        trace = player.instrument.trace
        await player.press("space")
        await player.until(lambda: trace.last and trace.last.slot < 2)
        await player.press("5")
        await player.see("Cued: bridge starts at the next bar line.")
        await player.press("s")
        await player.see("possibles · bridge")
        assert "200 bpm" in player.text
        await player.see("The tempo runs on; bridge has 77 bpm.")
        assert {cell.layers[0].symbol for cell in trace.bars[-1]} == {Symbol.COWBELL}
        assert len(trace.bars[-2]) == 8
        assert Symbol.COWBELL not in {cell.layers[0].symbol for cell in trace.bars[-2]}
        await player.press("]")
    assert find_score(None, "bridge").settings == Settings(bpm=77, bias=0.05)
    assert len(find_score(None, "verse").tree) == 2


async def test_a_switch_while_stopped_is_at_once_and_at_the_sessions_own_tempo():
    Session.adopt(Score(tree_of([2]), Settings(bpm=77)), "bridge").close()
    async with playing() as player:
        await choose(player, "ctrl+o", "bri")
        await player.see("possibles · bridge")
        assert "77 bpm" in player.text
        await player.press("6")
        assert "No session is on key 6. Press f6" in player.text
        await player.press("f6 ctrl+o d e f f7 escape")
        assert cues() == {6: "bridge", 7: "default"}
        await player.press("7 6 7")
        await player.see("possibles · default")
        assert not player.instrument.session.copy_of


@pytest.mark.parametrize(("then", "written"), [("space", {(1,): 1, (1, 3): 1}), ("5 space", {})])
async def test_what_is_typed_before_a_new_score_comes_in_never_lands_in_another(then, written):
    Session.adopt(Score(), "bridge").close()
    assign_cue(5, "bridge")
    async with playing(Score(tree_of([0]), Settings(bpm=40, cells_per_bar=64)), "verse") as player:
        await player.press("space")
        await player.until(lambda: player.instrument.trace.last)
        await player.press("ctrl+n enter s d e f")
        await player.see("Cued: untitled")
        await player.press(then)
        await player.until(lambda: player.instrument.session.name != "verse")
        assert weights(player.editor.tree) == written
    assert weights(find_score(None, "verse").tree) == {(0,): 1}


async def test_a_name_typed_in_save_replaces_the_suggested_one(folder):
    async with playing() as player:
        await player.press("ctrl+s m i n e enter")
        await player.see("Saved")
    assert [path.name for path in folder.glob("*.json")] == ["mine.json"]


async def test_a_new_name_starts_a_session_and_a_bad_one_is_refused():
    async with playing() as player:
        await choose(player, "ctrl+o", "[b]new")
        await player.see("· [b]new")
        await choose(player, "ctrl+o", "what?")
        await player.see("cannot hold '?'")
        assert player.instrument.session.name == "[b]new"


async def test_a_file_opens_by_a_completed_path_and_changes_only_on_save(folder):
    write_score(Score(tree_of([1])), path := folder / "grooves" / "tiny.json")
    async with playing() as player:
        await player.press("ctrl+o g r o o v e s tab t tab enter")
        await player.until(lambda: player.instrument.session.path)
        await player.press("f")
        assert "tiny.json*" in player.text
        write_score(Score(tree_of([2])), path)
        await player.press("ctrl+s enter")
        await player.see("Replace it?")
        await player.press("n")
        assert len(read_score(path).tree) == 1
        await player.press("ctrl+s enter")
        await player.press("y")
        await player.see("Saved")
        assert "tiny.json*" not in player.text
    assert weights(read_score(path).tree) == {(1,): 1, (3,): 1}
    assert len(find_score(None, None).tree) == 15


async def test_saving_takes_the_name_as_typed_and_names_a_failure(folder):
    (folder / "song two.json").write_text("mine")
    async with playing() as player:
        await choose(player, "ctrl+s", "song")
        await player.see("Saved")
        await choose(player, "ctrl+s", "nowhere/song.json")
        await player.see("cannot write")
    assert len(read_score(folder / "song.json").tree) == 15
    assert (folder / "song two.json").read_text() == "mine"


async def test_a_broken_file_is_named_and_costs_nothing(folder):
    (folder / "bad.json").write_text('{"toy": "[red]other"}')
    async with playing() as player:
        await choose(player, "ctrl+o", "bad.json")
        await player.see("[red]other")
        assert player.instrument.session.name == "default"


async def test_the_dialog_offers_examples_and_learns_from_midi(folder):
    cells = [cell(Symbol(symbol), False, 90) for symbol in [0, 4, 1, 4] * 4]
    write_midi(cells, folder / "beat.mid", cells_per_beat=2, cells_per_bar=8)
    async with playing() as player:
        await choose(player, "ctrl+o", "shuffle")
        await player.until(lambda: player.instrument.settings.cells_per_beat == 3)
        await choose(player, "ctrl+o", "beat.mid")
        await player.see("possibles · beat")
        assert weights(player.editor.tree)[0, 4, 1, 4, 0, 4, 1, 4] == 2


async def test_the_screen_says_not_saved_until_it_is():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    async with playing() as player:
        await player.see(" saved")
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        try:
            await player.press("f")
            await player.see("not saved")
            assert len(find_score(None, None).tree) == 15
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        await player.until(lambda: "not saved" not in player.text)
        assert len(find_score(None, None).tree) == 16


async def test_a_second_window_carries_on_in_a_copy_and_offers_to_take_over():
    with Session.open() as first:
        async with playing() as player:
            await player.see("This is a copy: another window has default. Press t to take over.")
            first.score.tree.plant(0, Symbol.CRASH)
            await player.press("t")
            await player.until(lambda: first.wanted)
            first.close()
            await player.see("16 motifs")
            assert "copy" not in player.text


async def test_keys_that_come_at_once_keep_their_order_through_a_dialog_and_a_switch():
    async with playing() as player:
        for key in ("ctrl+o", *"fillx", "backspace", "enter", "enter", *"ddd", "tab", "right"):
            player.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await player.see("18 motifs")
        await player.pilot.pause()
        assert (player.instrument.session.name, player.motif) == ("fill", [2, 2, 2])
        assert player.editor.tree.count(player.editor.finger) == 2  # by the weight button
    assert len(find_score(None, None).tree) == 15


async def test_undo_and_the_finger_survive_a_visit_to_another_session():
    async with playing() as player:
        await player.press("f5 f f")
        await choose(player, "ctrl+o", "empty")
        await player.see("Nothing is written")
        await player.press("5")
        await player.see("17 motifs")
        await player.press("u")
        assert (len(player.editor.tree), player.motif) == (16, [3])
    assert len(find_score(None, None).tree) == 16
