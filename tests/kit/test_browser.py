"""The browser and the strips, under Textual's pilot."""

import os
import re
import threading

import numpy as np
import pytest

from possibles.dsp.voices import VOICES
from possibles.engine.instrument.arranger import NEW_LAYERS
from possibles.engine.kit import shelf
from possibles.engine.score import Layer, Score, Settings, Strip
from possibles.engine.tree import Symbol
from support.names import CONTROL, CONTROL_SHOWN, NOT_TEXT, NOT_TEXT_SHOWN
from support.screens import playing

KICK, SNARE = Symbol.KICK, Symbol.SNARE
ODD = f"[red]{CONTROL}{NOT_TEXT}日本"


@pytest.fixture
def kit(tmp_path, write, hit):
    write("kit/thud.wav", hit(55))
    write("kit/hiss.wav", hit(0, 0.2))
    write("kit/more/bell.flac", hit(1500, 3))
    write("kit/mute.wav", np.zeros(99))
    (tmp_path / "kit" / "junk.wav").write_bytes(b"junk" * 99)
    return tmp_path / "kit"


async def point_at(player, folder, count):
    await player.see("Folder of samples")
    player.app.screen.query_one("Input").value = str(folder)[:-1]
    await player.press("tab enter")
    await listed(player, count)


async def listed(player, count):
    await player.see(f"{count} sample")
    await player.until(lambda: not player.app.screen.shelf.is_stale)
    player.app.screen.redraw()
    await player.pilot.pause()


def order(player):
    return re.findall(r"(?m)^ *│[ ✓]+(thud|hiss|bell|mute|junk)", player.text)


async def click(player, text):
    y, line = next((y, line) for y, line in enumerate(player.text.splitlines()) if text in line)
    await player.pilot.click(offset=(line.index(text), y))
    await player.pilot.pause()


async def test_the_browser_by_keyboard(kit):
    async with playing() as player:
        tree = player.editor.tree.version
        await player.press("l l l l b")  # onto the rest after the first snare
        await point_at(player, kit, 3)
        assert "✓ built-in snare" in player.text and order(player)[0] == "hiss"
        await player.press("left")
        await listed(player, 3)
        assert order(player)[0] == "thud" and "dark, tonal, short" in player.text

        for expected in ("hiss bell thud", "hiss", "bell thud hiss"):
            await player.press("s")
            await listed(player, 3)
            assert " ".join(order(player)).startswith(expected)

        await player.press("down enter")
        assert player.instrument.get("sample", KICK) == kit / "thud.wav"
        assert "✓ thud" in player.text and "✓ built-in" not in player.text
        assert not player.instrument.rig.output.is_started

        await player.press("x enter")
        assert order(player) == ["junk", "mute"] and "Not readable as audio" in player.text
        await player.press("down enter")
        assert "under -80 dBFS" in player.text
        assert player.instrument.get("sample", KICK) == kit / "thud.wav"

        await player.press("x space ] . 2")
        settings = player.instrument.settings
        assert player.instrument.machine.playing and settings.strips[SNARE].mute
        assert (settings.bias, settings.bpm) == (0.05, 121)
        await player.until(lambda: (v := player.instrument.deck.voice(0, KICK)) and v.sample)

        await player.press("escape")
        await player.see("kick ♪")
        await player.press("escape b")
        await listed(player, 3)
        await player.press("home enter")
        assert player.instrument.get("sample", KICK) is None
        assert player.editor.tree.version == tree


async def test_the_browser_by_mouse(kit):
    async with playing(size=(140, 40)) as player:
        await player.press("b")
        await point_at(player, kit, 3)
        for text in ("◆ snare", " length "):
            await click(player, text)
        await listed(player, 3)
        assert order(player) == ["bell", "thud", "hiss"]
        for text in ("thud", "stopped"):
            await click(player, text)
        assert player.instrument.get("sample", SNARE) == kit / "thud.wav"
        assert player.instrument.machine.playing and "bass-heavy" in player.text
        await click(player, "2 left out")
        assert order(player) == ["junk", "mute"]
        await click(player, "esc close")
        await player.see("snare ♪ thud")


async def test_a_long_list_of_odd_names_scrolls_and_stays_text_at_any_size(write, hit):
    path = write(f"{ODD}/{ODD} 000.wav", hit(200, 0.05))
    for k in range(1, 60):
        os.link(path, path.with_stem(f"{ODD} {k:03}"))
    async with playing(size=(140, 40)) as player:
        await player.press("b")
        await player.see("Folder of samples")
        player.app.screen.query_one("Input").value = f"{path.parents[1]}/[r"
        await player.press("tab")
        assert "\x1b" not in player.text
        await player.press("enter")
        await listed(player, 60)
        browser = player.app.screen
        await player.press("end")
        await browser.action_move(1 - len(VOICES))
        await player.press("enter")
        assert player.instrument.get("sample", KICK).name == f"{ODD} 059.wav"
        assert f"✓ [red]{CONTROL_SHOWN}{NOT_TEXT_SHOWN}日本 059" in player.text
        assert " 001" not in player.text
        for size in ((60, 12), (9, 30), (3, 2), (140, 40)):
            await player.pilot.resize_terminal(*size)
            await player.press("pageup")
            assert player.app.screen is browser
            assert player.text.replace("\n", "").isprintable()
        await player.press("escape")
        await player.see(f"kick ♪ [red]{CONTROL_SHOWN[:4]}")


async def test_closing_the_browser_ends_its_scan(write, hit):
    path = write("kit/0.wav", hit(0, 2))
    for k in range(1, 3000):
        os.link(path, path.with_stem(str(k)))
    async with playing() as player:
        player.instrument.set("sample", path, KICK)
        await player.press("b")
        await player.see("of 3,000")
        scan = player.app.screen.shelf.scan
        await player.press("escape")
        await player.until(scan.ended.is_set)
        assert scan.progress[0] < 3000


async def test_a_voice_that_has_fallen_back_is_marked(tmp_path):
    async with playing() as player:
        player.instrument.set("sample", tmp_path / "gone.wav", Symbol.COWBELL)
        await player.see("d cowbell !")
        await player.pilot.resize_terminal(140, 40)
        await player.see("cowbell ! built-in, not")


@pytest.fixture
def pack(tmp_path, write, hit):
    for name, hz in {"Kick": 55, "Hat Closed": 0, "Hat Open": 0, "Tom 1": 150, "Tom 2": 80}.items():
        write(f"pack/808/{name}.wav", hit(hz))
    write("pack/room/kick e\N{COMBINING ACUTE ACCENT}.wav", hit(70))
    return tmp_path / "pack"


def layered():
    return Score(None, Settings(layers=(Layer(), NEW_LAYERS[0], NEW_LAYERS[2])))


def stems(player):
    strips = [strip for layer in player.instrument.settings.layers for strip in layer.strips]
    return [strip.sample and strip.sample.stem for strip in strips]


async def test_the_filter_takes_every_letter_and_the_browser_reaches_every_layer(pack):
    async with playing(layered()) as player:
        await player.press("b")
        await point_at(player, pack, 6)
        await player.press("slash")
        await player.type("ROOM éq]")
        assert "No name has those words" in player.text and player.instrument.settings.bias == 0
        await player.press("backspace backspace enter enter")
        assert stems(player)[0].startswith("kick e") and re.search(r"✓ kick \S+ +room", player.text)
        await player.press("escape J right right enter")
        assert stems(player)[4:8] == [None, None, "Hat Open", None]
        await player.press("right right")
        assert player.editor.focus == 2 and "✓ built-in high tom" in player.text
        await click(player, "cymbals")
        await player.see("✓ built-in hat")
        await player.press("u u")
        assert not any(stems(player))


async def test_a_built_in_voice_is_chosen_as_a_sample_is(pack):
    async with playing() as player:
        player.instrument.set("note", 35, KICK)
        await player.press("b")
        await point_at(player, pack, 6)
        await player.press("slash")
        await player.type("clap")
        await player.press("enter enter")
        assert player.editor.layer.strips[KICK] == Strip(voice="clap")
        assert "✓ built-in clap" in player.text
        await player.press("escape enter")
        strip = player.editor.layer.strips[KICK]
        assert (strip.voice, strip.note, strip.sample.stem[:4].lower()) == ("kick", 35, "kick")


async def test_the_hint_promises_only_the_sound_that_is_swapped_in(pack):
    async with playing() as player:
        await player.press("b")
        await point_at(player, pack, 6)
        assert "Enter swaps it in" in player.text and "to hear it" not in player.text
        await player.press("enter")
        await player.see("Press space to hear it")
        await player.press("down")
        assert "to hear it" not in player.text


async def test_one_key_fills_every_layer_and_one_undoes_it(pack):
    async with playing(layered()) as player:
        await player.press("B")
        await point_at(player, pack / "808", 5)
        await player.see("Took 7 strips from 808. It has nothing for snare")
        hats, toms = ["Hat Closed"] * 2 + ["Hat Open", None], ["Tom 1", None, "Tom 2", "Tom 2"]
        assert stems(player) == ["Kick", None, None, None, *hats, *toms]
        await player.press("escape u")
        assert not any(stems(player))
        await player.until(lambda: shelf._last_folder() == pack / "808")
        await player.press("B")
        await player.until(lambda: stems(player)[0] == "Kick")


async def test_a_disk_that_hangs_on_the_last_folder_holds_up_no_key(monkeypatch):
    freed = threading.Event()
    monkeypatch.setattr(shelf, "_last_folder", lambda: freed.wait(30) and None)
    async with playing() as player:
        await player.press("b ]")
        assert player.instrument.settings.bias == 0.05 and player.app.screen.shelf.scan.is_finding
        freed.set()
        await player.see("Folder of samples")
