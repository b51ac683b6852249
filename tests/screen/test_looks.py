"""What is on the screen, at each size of window and of tree."""

import os
import random
from pathlib import Path

import pytest

from possibles.engine.score import Score, Settings
from support.screens import playing
from support.trees import random_tree, tree_of

SNAPSHOTS = Path(__file__).parent / "snapshots"


def line_of_the_finger(player):
    return next(line for line in player.text.splitlines()[1:] if line[3:4] == "■")


async def ready(player):
    await player.see("No sound: the device is set to none.")
    await player.see("saved")


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (140, 40)])
async def test_the_screen_is_as_its_snapshot(size):
    """After looking at a change, accept it with UPDATE_SNAPSHOTS=1."""
    async with playing(size=size) as player:
        player.instrument.machine.end_after(4)
        await player.press("space a g s g a d ]")
        await player.until(lambda: (last := player.instrument.trace.last) and last.number == 4)
        await player.press("space")
        await ready(player)
        snapshot = SNAPSHOTS / "{}x{}.txt".format(*size)
        if os.environ.get("UPDATE_SNAPSHOTS"):
            snapshot.write_text(player.text + "\n", "utf-8")
        assert player.text + "\n" == snapshot.read_text("utf-8")


async def test_the_statistics_are_live_under_bias():
    async with playing(size=(140, 40)) as player:
        assert "32% · rest" in player.text
        await player.press("] " * 20)
        assert "26% · rest" in player.text
        assert "86%" in next(line for line in player.text.splitlines() if "━✱ crash" in line)


async def test_the_teaser_plays_and_leans_but_never_writes():
    async with playing(size=(59, 24)) as player:
        await player.press("f x x p 1 > ] right space")
        assert len(player.editor.tree) == 15
        assert player.instrument.settings == Settings(bias=0.06)
        await player.see("┃● ▁")
        assert "root" not in player.text
        await player.pilot.resize_terminal(80, 24)
        await player.press("right f")
        assert player.motif == [0, 3]


async def test_a_folded_row_spells_its_likeliest_run_and_holds_the_ring():
    async with playing(Score(tree_of([0, 1, 4, 2, 3]), Settings(bpm=40))) as player:
        await player.press("right enter")
        assert "● kick ▸ ◆·▲✱ +4" in player.text
        player.instrument.machine.end_after(2)
        await player.press("space")
        await player.see("◌■ ┗━● kick")
        await player.press("enter")
        await player.see("○    ┗━◆ snare")


async def test_the_view_follows_the_finger_down_and_sideways_and_points_to_the_ring():
    phrase = [random.Random(n).randrange(5) for n in range(200)]
    async with playing(Score(tree_of(phrase))) as player:
        player.instrument.machine.end_after(1)
        await player.press("w space")
        for depth in (1, 14, 30, 123, 200):
            player.editor.point(depth - 1)
            await player.press("right")
            name = player.motif[-1]
            assert f"━{name.glyph} {name.word}" in line_of_the_finger(player)
        assert "bar 25, cell 8" in player.text
        await player.see("↑○")
        await player.press("home")
        await player.see("○  ┗━")


async def test_a_huge_tree_opens_folded_and_the_finger_is_always_in_sight():
    tree = random_tree(100_000)
    async with playing(Score(tree)) as player:
        assert "100,000 motifs" in player.text and "▸" in player.text
        keys = random.Random(1).choices(
            [
                "right",
                "right",
                "right",
                "down",
                "up",
                "j",
                "k",
                "left",
                "enter",
                "a",
                "u",
                "pagedown",
            ],
            k=80,
        )
        for key in keys:
            await player.press(key)
            assert (player.motif[-1].glyph if player.motif else "drums") in line_of_the_finger(
                player
            )


async def test_resizing_at_any_moment_is_safe():
    rng = random.Random(2)
    async with playing(Score(random_tree(300), Settings(cells_per_bar=64))) as player:
        await player.press("space")
        for size in [(1, 1), (2, 30), (60, 12), (200, 3), (300, 90), (61, 13), (10, 5), (110, 38)]:
            await player.press(
                " ".join(rng.choices(["right", "down", "a", "tab", "]", "u", "enter"], k=4))
            )
            await player.pilot.resize_terminal(*size)
            await player.pilot.pause()
            assert all(strip.cell_length == size[0] for strip in player.strips)
        await player.pilot.resize_terminal(80, 24)
        await player.press("escape")
        assert "drums" in line_of_the_finger(player)
