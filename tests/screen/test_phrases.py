"""Phrases as bars: the outline by runs, and the edits of one cell."""

import re
from pathlib import Path

import pytest

from possibles.engine.score import Score, Settings, read_score
from possibles.engine.score.gallery import EXAMPLES
from possibles.engine.sessions import assign_cue
from possibles.tui.widgets.outline import OutlineView
from support.screens import playing
from support.terminal import run
from support.trees import COWBELL_FILL, CRASH_FILL, GROOVE, random_tree, tree_of, weights

SIXTEENTHS = Settings(cells_per_beat=4, cells_per_bar=16)
BAR = [0, 4, 4, 4, 1, 4, 4, 4] * 2


def phrases(tree):
    motifs = weights(tree)
    return {motif for motif in motifs if not any(other[:-1] == motif for other in motifs)}


def varied(*cells):
    return [BAR, *([*BAR[:cell], 2, *BAR[cell + 1 :]] for cell in cells)]


async def test_the_tutorials_house_beat_has_three_layers_of_variations_in_under_100_keys():
    page = (Path(__file__).parents[2] / "docs/playing.md").read_text("utf-8")
    promised, table = re.search(r"house beat in (\d+) keys\n\n(.*?)\n\n", page, re.S).groups()
    keys = " ".join(re.findall("`(.*?)`", table)).replace("←", "left").replace("↓", "down")
    async with playing() as player:
        await player.press(keys)
        score = player.instrument.score
        assert len(keys.split()) == int(promised) < 100
        assert [len(phrases(tree)) >= 3 for tree in score.trees] == [True] * 3
        assert (0, 4, 4, 4) * 4 in phrases(score.tree)
        assert score.settings.layers[1].strips[2].voice == "clap"
        assert (4, 4, 4, 4, 2, 4, 4, 4) in phrases(score.trees[1])


async def test_five_bars_and_their_odds_fit_under_a_ruler_that_the_trace_shares():
    async with playing(Score(tree_of(*varied(3, 7, 11, 15)), SIXTEENTHS)) as player:
        await player.press("space")
        await player.see("┃●")
        lines = player.text.splitlines()
        left = lines[1].index("1 . . . 2 . . . 3 . . . 4 . . .")
        assert lines[2].index("● · ·") == lines[-4].index("●") == left
        assert sorted(line.index("▲") for line in lines[3:11] if "▲" in line) == [
            left + 2 * cell for cell in (3, 7, 11, 15)
        ]
        assert re.findall(r"% +(\d+)%", "\n".join(lines[:12])) == ["50", "25", "12", "6", "6"]
        await player.press("w")
        assert "● kick" in player.text.splitlines()[2]


async def test_a_cell_is_changed_varied_inserted_and_deleted_each_in_one_step():
    async with playing(Score(tree_of([0, 1, 2]))) as player:
        tree, seen = player.editor.tree, []
        await player.press("a s e")
        assert "Change this cell to: a ●, s ◆" in player.text
        for keys, now in (
            ("f", {(0, 3, 2)}),
            ("y g", {(0, 3, 2), (0, 4, 2)}),
            ("n s", {(0, 3, 2), (0, 4, 1, 2)}),
            ("left delete", {(0, 3, 2), (0, 1, 2)}),
        ):
            seen.append(phrases(tree))
            await player.press(keys)
            assert phrases(tree) == now
        await player.press("e f")
        assert "A sibling has that symbol" in player.text
        await player.press("y escape")
        assert player.motif == [0, 1]
        for before in reversed(seen):
            await player.press("u")
            assert phrases(tree) == before


async def test_deleting_a_leaf_with_siblings_is_a_cut_and_asks():
    async with playing(Score(tree_of([0, 1], [0, 2]))) as player:
        await player.press("a s delete")
        assert "Cut this branch, 1 motif? Press del again." in player.text
        await player.press("z")
        await player.confirm("delete")
        assert phrases(player.editor.tree) == {(0, 2)}


async def test_more_of_that_is_two_keys_while_playing():
    async with playing() as player:
        await player.press(";")
        assert "No whole phrase" in player.text
        player.instrument.set("bpm", 240)
        await player.press("space")
        await player.until(lambda: len(player.instrument.trace.bars) == 2)
        await player.press("space")
        await player.until(lambda: not player.instrument.machine.audible)
        before = weights(player.editor.tree)
        await player.press("; P")
        whole = [bar for bar in player.instrument.trace.bars if len(bar) == 8]
        phrase = tuple(cell.layers[0].symbol for cell in whole[-1])
        assert player.motif == list(phrase) in (GROOVE, COWBELL_FILL, CRASH_FILL)
        assert weights(player.editor.tree)[phrase[:5]] == before[phrase[:5]] + 1


async def test_right_takes_the_heaviest_branch_and_the_mouse_points_at_a_cell():
    async with playing(Score(tree_of(*varied(3)), SIXTEENTHS)) as player:
        await player.press("a g g g p escape right right right right")
        assert player.motif == BAR[:4]
        lines, view = player.text.splitlines(), player.app.query_one(OutlineView)
        await player.pilot.click(view, offset=(lines[3].rindex("●") - 1, 2))
        assert player.motif == varied(3)[1][:9]
        await player.press("down")
        assert player.motif == BAR[:9]


async def test_a_long_phrase_scrolls_sideways_and_keeps_its_forks_in_sight():
    long = BAR * 6
    async with playing(
        Score(tree_of(long, [0, 3, *long[2:]], [*long[:-1], 2]), SIXTEENTHS)
    ) as player:
        for keys in ("a g", "right " * 94):
            await player.press(keys)
            rows = player.text.splitlines()[2:7]
            assert [bool(re.search("[┣┡┠├┗└]", row)) for row in rows] == [False] + [True] * 4
        assert "← bar" in player.text and "▲" in "".join(rows)


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_a_tree_too_big_for_the_window_fills_it_and_folds_the_rest(size):
    async with playing(Score(random_tree(20_000)), size=size) as player:
        view = player.app.query_one(OutlineView)
        await player.see("▸")
        assert len(re.findall("[┣┡┠├┗└][━─╌]", player.text)) >= view.lines - 3
        assert "↓" not in player.text.splitlines()[1]


@pytest.mark.parametrize("example", EXAMPLES[:6], ids=lambda example: example.name)
async def test_each_layered_example_is_all_in_sight_at_80x24_under_the_cue_keys(example):
    assign_cue(5, "default")
    async with playing(read_score(example.path)) as player:
        await player.see("5 default")
        await player.until(lambda: player.editor.window_rows == 15 - len(player.editor.sheets))
        await player.until(
            lambda: "motifs" in (top := player.text.splitlines()[2]) and "↓" not in top
        )
        assert all(layer.name in player.text for layer in player.instrument.settings.layers)


async def test_a_phrase_that_outgrows_the_window_turns_from_a_staircase_into_a_row():
    async with playing(Score(tree_of(BAR[:15]), SIXTEENTHS)) as player:
        await player.see("● kick  ")
        await player.press("right " * 15 + "g")
        await player.see("● · · · ◆ · · · ● · · · ◆ · · ·")


async def test_a_faders_move_is_one_step_of_undo_and_tab_still_reaches_the_master():
    async with playing() as player:
        await player.press("w tab tab tab left left ] ] u")
        assert "master" in player.text
        assert player.instrument.settings == Settings(bias=0.1)


def test_show_prints_runs_when_asked():
    *_, ruler, first, _, _, _, last = run("show", "--runs").stdout.splitlines()
    assert ruler.endswith("  1 . 2 . 3 . 4 .") and first.endswith("● · ◆ ·")
    assert last.split() == ["1", "14%", "14%", "└╌◆", "◆", "◆", "✱"]
    assert last.index("◆") == ruler.index("3")


async def test_a_fold_that_was_chosen_outlasts_a_change_of_window():
    async with playing(Score(tree_of(*varied(3, 7, 11, 15)), SIXTEENTHS)) as player:
        await player.press("a g g g enter")
        await player.pilot.resize_terminal(100, 30)
        await player.pilot.pause()
        assert player.text.count("▸") == 1
