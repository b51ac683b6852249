"""Each key, through the app."""

import asyncio

import pytest
from textual import events

from possibles.engine.score import Score, Settings
from possibles.engine.sessions import list_history
from possibles.engine.tree import ROOT
from support.components import until
from support.screens import playing
from support.trees import COWBELL_FILL, CRASH_FILL, GROOVE, groove_and_fill, tree_of, weights

TO_THE_COWBELL = "a g s g a d"


async def test_letters_write_and_the_finger_line_names_the_branch():
    async with playing(Score()) as player:
        assert "Nothing is written. Type a phrase" in player.text
        await player.press("a s d f g left left p + p -")
        assert weights(player.editor.tree) == {
            (0, 1, 2, 3, 4)[:n]: 1 + 2 * (n == 3) for n in range(1, 6)
        }
        assert "■ kick snare cowbell · weight 3 · 1 way on · bar 1, cell 3" in player.text


@pytest.mark.parametrize(
    ("keys", "motif"),
    [
        ("right l right h", GROOVE[:2]),
        ("a g s g a down", CRASH_FILL[:5]),
        ("a g s g s up", GROOVE[:5]),
        ("down down", GROOVE[:2]),
        ("a g s g a up", GROOVE[:4]),
        ("a g s g a a s g j", COWBELL_FILL[:6]),
        ("a g s g s k", COWBELL_FILL),
        ("pagedown pagedown", GROOVE[:5]),
        ("a g s g s s pageup", GROOVE[:5]),
        ("a g s home", []),
        ("a g s escape left up k", []),
        ("a g backspace", GROOVE[:1]),
    ],
)
async def test_moving_changes_nothing_but_the_finger(keys, motif):
    async with playing() as player:
        await player.press(keys)
        assert player.motif == motif
        assert weights(player.editor.tree) == weights(groove_and_fill())


async def test_the_cut_says_what_will_go_asks_twice_and_can_be_undone_while_playing():
    async with playing() as player:
        await player.press(f"space {TO_THE_COWBELL} o o")
        assert "Cut this branch, 3 motifs? Press o again." in player.text
        await player.press("left d")
        assert "Cut this" not in player.text
        await player.confirm("o")
        assert (len(player.editor.tree), player.motif) == (12, COWBELL_FILL[:5])
        await player.press("u")
        assert (len(player.editor.tree), player.motif) == (15, COWBELL_FILL[:6])
        await player.press("ctrl+r")
        assert len(player.editor.tree) == 12


async def test_a_held_key_runs_a_weight_down_and_stops_at_the_question():
    async with playing() as player:
        await player.press("a g s g a")
        for _ in range(30):
            player.app.post_message(events.Key("o", "o"))
        await player.see("Cut this branch, 7 motifs?")
        await asyncio.sleep(0.3)
        assert len(player.editor.tree) == 15


async def test_a_bare_modifier_disarms_nothing():
    async with playing() as player:
        await player.press("x left_shift")
        assert "Forget the whole tree, 15 motifs? Press x again." in player.text


async def test_forget_leaves_the_transport_running_and_the_old_tree_in_the_history():
    async with playing() as player:
        await player.press("space")
        await player.confirm("x")
        await player.press("]")
        await player.see("Nothing written: the machine walks an empty tree.")
        assert player.instrument.ring(player.editor.tree) == ROOT
    assert [(e.reason, e.motifs) for e in until(lambda: list_history(None))] == [("forget", 15)]
    async with playing() as player:
        assert len(player.editor.tree) == 0


async def test_a_copied_branch_is_grafted_under_the_finger():
    async with playing(Score(tree_of([0, 1, 2], [3]))) as player:
        await player.press("v")
        assert "Nothing is copied yet" in player.text
        await player.press("a s p c escape f v")
        assert weights(player.editor.tree).items() >= {(3, 1): 2, (3, 1, 2): 1}.items()
        assert player.text.count("▲ cowbell") == 3  # two rows and its strip


async def test_pasted_text_writes_nothing():
    async with playing() as player:
        player.app.post_message(events.Paste("asdf xx"))
        await player.see("Pasted text writes nothing.")
        assert len(player.editor.tree) == 15


async def test_bias_tempo_and_mutes_step_and_stay_in_range():
    async with playing() as player:
        await player.press("] ] [ } } { . . , > > < 2 4 4")
        settings = player.instrument.settings
        assert (settings.bias, settings.bpm) == (0.06, 131)
        assert [strip.mute for strip in settings.strips] == [False, True, False, False]
        assert "+0.06 loosened" in player.text
        await player.press("0" + " >" * 12)
        assert "240 bpm" in player.text
        assert "+0.00 faithful" in player.text


async def test_a_press_before_the_first_play_is_answered_by_name():
    async with playing() as player:
        await player.press("d")
        assert '"Write cowbell" makes no sound. Only Play does: press space.' in player.text
        await player.press("space space d")
        assert "makes no sound" not in player.text


async def test_the_status_tells_the_silences_apart():
    async with playing(Score(tree_of([0, 4]))) as player:
        assert "Not started" in player.text
        for keys, words in (
            ("space", "No output"),
            ("2 3 4", "No output"),
            ("1", "Shut: every strip is muted"),
            ("space", "Stopped"),
            ("space 1", "No output"),
        ):
            await player.press(keys)
            await player.see(words)
        player.instrument.set("master", 0)
        await player.see("Shut: the master is at 0")
    async with playing(Score(tree_of([4]))) as player:
        await player.press("space")
        await player.see("Shut: only rests are written")


async def test_z_sends_a_stopped_machine_home_at_once():
    async with playing(Score(tree_of([0] * 60), Settings(bpm=240))) as player:
        await player.press("space")
        await player.until(lambda: player.instrument.ring(player.editor.tree) != ROOT)
        await player.press("space")
        await player.until(lambda: not player.instrument.machine.audible)
        await player.press("z")
        assert player.instrument.ring(player.editor.tree) == ROOT
        await player.see("○■ ")


async def test_q_asks_twice_only_while_playing():
    async with playing() as player:
        await player.press("space q")
        assert "Quit while playing? Press q again." in player.text
        await player.press("space q")
        assert player.app.return_code == 0


async def test_help_teaches_and_lists_keys_and_the_music_can_be_played_under_it():
    async with playing() as player:
        await player.press("?")
        assert "You never place a note" in player.text
        assert "u ctrl+r undo, redo" in player.text
        assert "q quit" in player.text
        await player.press("space f escape")
        assert player.instrument.machine.playing
        assert len(player.editor.tree) == 15


async def test_the_palette_sets_the_grid_and_asks_before_it_forgets():
    async with playing() as player:
        for text in ("grid", "3/4 in triplets"):
            await player.press("ctrl+p" * (text == "grid"))
            await player.type(text)
            await player.press("enter")
        settings = player.instrument.settings
        assert (settings.cells_per_beat, settings.cells_per_bar) == (3, 9)
        await player.press("ctrl+p f o r g e t enter")
        await player.see("Forget the whole tree, 15 motifs?")
        await player.press("enter")
        assert len(player.editor.tree) == 15
        await player.press("y")
        assert len(player.editor.tree) == 0
