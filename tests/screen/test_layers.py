"""Layers, through the app."""

import json

import pytest

from possibles.engine.instrument import Command
from possibles.engine.preferences import preferences_path
from possibles.engine.score import Layer, Score, Settings, read_score, write_score
from possibles.engine.sessions import Session, assign_cue, find_score, list_history
from support.screens import playing
from support.trees import GROOVE, groove_and_fill, tree_of, weights


def names(player):
    return [layer.name for layer in player.instrument.settings.layers]


async def pick(player, *texts):
    await player.press("ctrl+p")
    for text in texts:
        await player.type(text)
        await player.press("enter")


def heard(player):
    cell = player.instrument.trace.last
    return [said.voice for said in cell.layers] if cell else []


async def test_hats_over_the_default_groove_take_four_keys_and_are_saved():
    async with playing() as player:
        await player.press("space N enter a")
        await player.until(lambda: heard(player) == ["kick", "hat"])
        await player.see("■ cymbals · hat")
        assert "a × hat" in player.text
        traces = [line.split()[0] for line in player.text.splitlines()[-5:-3]]
        assert traces == ["drums", "cymbals"]
    score = find_score(None, None)
    assert [weights(tree) for tree in score.trees] == [weights(groove_and_fill()), {(0,): 1}]


async def test_every_change_of_layers_is_one_step_of_undo_while_playing():
    async with playing() as player:
        score, states = player.instrument.score, []
        await player.press("space")
        for change in (
            lambda: player.press("N down enter"),
            lambda: player.press("d"),
            lambda: pick(player, "rename", "[b]claps"),
            lambda: pick(player, "copy the layer"),
            lambda: pick(player, "move the layer up"),
            lambda: player.press("m"),
            lambda: pick(player, "its own bias", "-0.5"),
            lambda: pick(player, "strip's voice", "2", "soft ride"),
            lambda: pick(player, "remove the layer"),
        ):
            states.append((score.settings, [weights(tree) for tree in score.trees]))
            await change()
        await player.see("Remove this layer, 1 motif?")
        await player.press("y")
        assert names(player) == ["drums", "[b]claps"] and "[b]claps" in player.text
        for state in reversed(states):
            await player.press("u")
            assert (score.settings, [weights(tree) for tree in score.trees]) == state
        await player.press("ctrl+r " * 8)
        moved = score.settings.layers[1]
        assert (moved.name, moved.mute, moved.bias) == ("[b]claps 2", True, -0.5)
        assert (moved.strips[1].voice, moved.strips[1].is_soft) == ("ride", True)
    assert list_history(None)[0].reason == "remove layer"


async def test_keys_act_on_the_focused_layer_and_a_fifth_is_refused():
    score = Score([tree_of([0]), tree_of([1, 1])], Settings(layers=(Layer("one"), Layer("two"))))
    async with playing(score) as player:
        await player.press("J 2 ) ]")
        await player.confirm("x")
        one, two = score.settings.layers
        assert (one, two.strips[1].mute, two.bias) == (Layer("one"), True, 0.05)
        assert [len(tree) for tree in score.trees] == [1, 0]
        await player.press("shift+up N enter N enter N")
        assert names(player) == ["one", "two", "cymbals", "cymbals 2"]
        assert "at most 4 layers" in player.text


async def test_a_remote_command_reaches_any_layer_at_once_and_is_no_step_of_undo():
    async with playing(Score(None, Settings(layers=(Layer(), Layer("two"))))) as player:
        for layer in (1, 3):
            player.instrument.post(Command("strip/2/gain", 0.5, layer))
        assert player.instrument.deck.settings.layers[1].strips[1].gain == 0.5
        await player.press("u")
        assert "nothing to undo" in player.text


async def test_sixteenths_can_keep_the_grooves_speed_in_one_step():
    async with playing() as player:
        score = player.instrument.score
        await pick(player, "grid", "4/4 in six")
        await player.press("y")
        assert (score.settings.cells_per_beat, score.settings.cells_per_bar) == (4, 16)
        spaced = tuple(cell for symbol in GROOVE for cell in (symbol, 4))
        assert (len(score.tree), weights(score.tree)[spaced[:9]]) == (30, 6)
        assert spaced in weights(score.tree)
        await player.press("u")
        assert (score.settings, weights(score.tree)) == (Settings(), weights(groove_and_fill()))


async def test_a_cue_goes_between_scores_of_different_layers():
    layers = (Layer(), Layer("two"), Layer("three"))
    Session.adopt(Score([tree_of([n]) for n in range(3)], Settings(layers=layers)), "full").close()
    assign_cue(5, "full")
    async with playing(Score(tree_of([3]), Settings(bpm=240)), "bare") as player:
        await player.press("f6 space 5")
        await player.until(lambda: heard(player) == ["kick", "snare", "cowbell"])
        assert player.text.splitlines()[1].split() == ["5", "full", "6", "bare"]
        await player.press("K 6")
        await player.until(lambda: heard(player) == ["crash"])
        await player.see("possibles · bare")


async def test_save_asks_before_a_file_becomes_format_2_but_not_about_its_own_file(tmp_path):
    write_score(Score(tree_of([0])), path := tmp_path / "song.json")
    async with playing(path=path) as player:
        await player.press("s ctrl+s enter")
        await player.until(lambda: len(read_score(path).tree) == 2)
        await player.press("N enter ctrl+s enter")
        await player.see("format 2")
        assert json.loads(path.read_text())["format"] == 1
        await player.press("y")
        await player.until(lambda: len(read_score(path).trees) == 2)


@pytest.mark.parametrize("key", ["m", "y", "N", "delete"])
async def test_a_new_default_key_yields_in_silence_to_the_config(key):
    preferences_path().parent.mkdir(parents=True)
    preferences_path().write_text(f'[keys]\nwrite_crash = "{key}"')
    async with playing() as player:
        await player.press(key)
        assert player.motif == [3] and not player.app._notifications


async def test_the_top_row_names_a_layer_whose_own_row_has_scrolled_away():
    async with playing() as player:
        await player.press("N enter " + "s left d " * 8)
        heading, top = player.text.splitlines()[1:3]
        assert "↑" in heading
        assert "cymbals" in top and "▆" in top


async def test_the_finger_says_which_of_two_strips_that_look_alike_it_is_on():
    async with playing(Score()) as player:
        await player.press("V down enter enter s")
        await player.see("■ kick (strip 2) · weight 1")


async def test_the_palette_puts_first_what_says_the_words_as_typed():
    async with playing() as player:
        await pick(player, "own bias")
        await player.see("Bias of drums")


async def test_a_muted_layers_own_bias_is_still_shown():
    async with playing() as player:
        await player.press("N enter a ) m")
        await player.see("muted +0.05")
