"""Bugs, bursts and vanishing folders, none of which may stop the music."""

import os
import sys
import threading
import time

import pytest
from textual import events

from possibles.engine.instrument import Command
from possibles.engine.machine import Machine
from possibles.engine.score import Score, read_score, write_score
from possibles.engine.sessions import Session, list_sessions
from possibles.tui.dialogs import picker
from possibles.tui.dialogs.paths import typed_path
from possibles.tui.dialogs.picker import Picker
from possibles.tui.widgets.buttons import PlayButton
from possibles.tui.widgets.canvas import Canvas
from support.screens import playing
from support.trees import tree_of


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def broken(*_):
    raise ZeroDivisionError("planted")


def burst(player, *keys):
    for key in keys:
        player.app.post_message(events.Key(key, key if len(key) == 1 else None))


@pytest.mark.parametrize(
    ("target", "keys"),
    [
        ("possibles.tui.dialogs.picker.Picker.compose", "ctrl+p"),
        ("possibles.tui.dialogs.picker.Picker.action_move", "ctrl+p down"),
        ("possibles.tui.dialogs.picker.Input._on_focus", "ctrl+p"),
        ("possibles.tui.dialogs.files.Open._choices_for", "ctrl+o"),
        ("possibles.tui.dialogs.help.show", "?"),
        ("possibles.tui.widgets.finger.FingerLine.draw", "a"),
        ("possibles.engine.instrument.editor.Editor.undo", "u u"),
        ("possibles.engine.instrument.analyzer.Analyzer.follow", "a"),
    ],
)
async def test_a_bug_is_logged_and_named_its_dialog_closes_and_the_music_goes_on(
    monkeypatch, bugs, target, keys
):
    async with playing() as player:
        await player.press("space")
        monkeypatch.setattr(target, broken)
        burst(player, *keys.split())
        await player.until(
            lambda: any("possibles.log" in n.message for n in player.app._notifications)
        )
        await player.until(lambda: player.app.screen is player.app.surface)
        await player.press("f")
        assert (len(player.editor.tree), player.instrument.is_playing) == (16, True)
    assert bugs().count("ZeroDivisionError: planted") == 1


async def test_a_control_that_has_raised_still_takes_clicks(monkeypatch, bugs):
    async with playing() as player:
        monkeypatch.setattr(PlayButton, "on_mouse_down", broken, raising=False)
        await player.pilot.click(PlayButton)
        await player.until(lambda: player.instrument.is_playing)
    assert "planted" in bugs()


@pytest.mark.parametrize(("size", "key"), [((80, 24), "b"), ((80, 2), "ctrl+p")])
async def test_page_down_works_before_a_list_is_drawn_or_with_no_room_for_one(size, key):
    async with playing(size=size) as player:
        burst(player, key, "pagedown", "pageup", "pagedown")
        await player.until(lambda: isinstance(player.app.screen, Picker))
        await player.pilot.pause()
        assert isinstance(player.app.screen, Picker)


async def test_a_click_on_a_row_that_typing_has_taken_away_does_nothing():
    async with playing() as player:
        await player.press("ctrl+p")
        rows = player.app.screen._list
        style = rows.get_style_at(3, 9)
        await player.type("theme")
        rows.post_message(events.Click(rows, 3, 9, 0, 0, 1, False, False, False, style=style))
        await player.pilot.pause()
        assert style.meta["option"] == 9 and "Choose a theme" in player.text


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot delete a working folder")
async def test_with_the_working_folder_deleted_paths_start_from_home(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder.parent))
    async with playing() as player:
        folder.rmdir()
        await player.press("ctrl+s enter")
        await player.see("Saved")
        await player.press("b")
        await player.see("This folder")
    assert len(read_score(folder.parent / "default.json").tree) == 15


async def test_a_name_with_a_quote_is_saved_and_opened_as_typed(folder):
    write_score(Score(tree_of([1])), folder / "'tis.json")
    async with playing() as player:
        burst(player, "ctrl+s", "ctrl+u", *"'90s beat", "enter")
        await player.until((folder / "'90s beat.json").exists)
        burst(player, "ctrl+o", *"'tis.json", "enter")
        await player.until(lambda: player.instrument.session.title == "'tis.json")


@pytest.mark.parametrize("dropped", ["'{}/My Kit' ", '"{}/My Kit"', "{}/My\\ Kit ", "{}/My Kit"])
def test_a_dropped_path_loses_its_quotes_or_backslashes(folder, dropped):
    (folder / "My Kit").mkdir()
    assert typed_path(dropped.format(folder.as_posix())) == folder / "My Kit"


async def test_enter_waits_for_a_list_that_is_a_little_slow(folder, monkeypatch):
    scandir = os.scandir
    monkeypatch.setattr(picker, "PATIENCE_S", 20)
    async with playing() as player:
        monkeypatch.setattr(os, "scandir", lambda *path: time.sleep(0.1) or scandir(*path))
        burst(player, "ctrl+s", *"beat", "enter")
        await player.until((folder / "beat.json").exists)


async def test_a_folder_that_never_answers_holds_up_no_key(monkeypatch):
    freed, scandir = threading.Event(), os.scandir
    async with playing() as player:
        monkeypatch.setattr(os, "scandir", lambda *path: freed.wait() and scandir(*path))
        burst(player, "ctrl+s", *"/mnt/", "escape", "f")
        await player.see("16 motifs")
        freed.set()


async def test_a_session_whose_loading_fails_is_let_go(monkeypatch, bugs):
    Session.adopt(Score(), "other").close()
    async with playing() as player:
        monkeypatch.setattr(Machine, "load", broken)
        player.instrument.do(Command("open", "other"))
        await player.until(lambda: not player.instrument.opening_s)
        assert [s.name for s in list_sessions() if s.is_open] == ["default"]
    assert "planted" in bugs()


async def test_drawing_changes_nothing():
    async with playing(Score(tree_of([0] * 60))) as player:
        outline = player.editor.outline
        before = outline.version, player.instrument.score.stamp, threading.active_count()
        for canvas in player.app.query(Canvas):
            canvas.lines += 30
            canvas.columns = canvas.columns or 40
            canvas.draw(player.app.inks)
        assert (outline.version, player.instrument.score.stamp) == before[:2]
        assert threading.active_count() <= before[2]
