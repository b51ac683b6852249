"""Tab, the arrows on each control, and the mouse."""

import pytest

from possibles.engine.tree import Symbol
from possibles.tui.widgets.buttons import WeighButton
from possibles.tui.widgets.fader import BiasFader
from possibles.tui.widgets.outline import OutlineView
from possibles.tui.widgets.strips import WriteButton
from support.screens import playing
from support.trees import COWBELL_FILL, GROOVE, weights


async def test_every_control_is_a_tab_stop_that_answers_the_arrows():
    async with playing() as player:

        def state():
            instrument = player.instrument
            return (
                weights(player.editor.tree),
                player.motif,
                instrument.settings,
                instrument.machine.playing,
            )

        await player.press("a g s g a")
        stops = []
        while player.app.focused not in stops:
            stops.append(player.app.focused)
            before = state()
            await player.press("right")
            assert state() != before, stops[-1]
            await player.press("tab")
        # The tree, play, tempo, bias, two weights, four in the master, four in a strip, the rest.
        assert len(stops) == 1 + 3 + 2 + 4 + 4 * 4 + 1


async def test_other_keys_work_from_a_fader_and_escape_returns_to_the_tree():
    async with playing() as player:
        player.app.query_one(BiasFader).focus()
        await player.press("up right a")
        assert (player.instrument.settings.bias, player.motif) == (0.06, [0])
        assert "bias +0.06 loosened: the arrows move it" in player.text
        await player.press("home")
        assert (player.instrument.settings.bias, player.motif) == (0, [0])
        await player.press("escape right right")
        assert player.motif == GROOVE[:2]


@pytest.mark.parametrize(("size", "line"), [((80, 24), 9), ((140, 40), 10)])
async def test_the_mouse_points_at_nodes_and_presses_buttons(size, line):
    async with playing(size=size) as player:
        await player.pilot.click(OutlineView, offset=(20, line))
        await player.pilot.click(player.app.query(WeighButton).last())
        await player.pilot.click(player.app.query(WriteButton)[Symbol.CRASH])
        await player.pilot.click("#snare MuteButton")
        await player.pilot.pause()
        assert player.motif == [*COWBELL_FILL[:6], Symbol.CRASH]
        assert weights(player.editor.tree)[tuple(COWBELL_FILL[:6])] == 3
        assert player.instrument.settings.strips[Symbol.SNARE].mute
        assert isinstance(player.app.focused, OutlineView)


async def test_the_mouse_drags_a_fader():
    async with playing() as player:
        await player.pilot.mouse_down("#kick .gain", offset=(0, 0))
        await player.pilot.pause()
        assert player.instrument.settings.strips[0].gain == 0
        await player.pilot.hover("#crash .gain")
        await player.pilot.mouse_up("#crash .gain")
        await player.pilot.hover("#kick .gain", offset=(2, 0))
        await player.pilot.pause()
        assert [strip.gain for strip in player.instrument.settings.strips[:4]] == [1.5, 1, 1, 1]
