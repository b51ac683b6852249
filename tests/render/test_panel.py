import asyncio
import pickle
import subprocess
import threading
from types import SimpleNamespace

import pytest

from possibles.engine.render import watching
from possibles.engine.render.describing import analyze_score
from possibles.engine.score import default_score
from possibles.engine.system import start_module
from support.components import until
from support.screens import playing


@pytest.fixture
def helpers(monkeypatch):
    """The processes that the watch has started, and the scores that it has sent them."""
    seen = SimpleNamespace(processes=[], sent=[], dump=pickle.dump)

    def start(*arguments, **pipes):
        seen.processes.append(start_module(*arguments, **pipes))
        return seen.processes[-1]

    def dump(request, *arguments, **options):
        seen.sent.append(request)
        seen.dump(request, *arguments, **options)

    monkeypatch.setattr(watching, "start_module", start)
    monkeypatch.setattr(pickle, "dump", dump)
    return seen


def wait(condition):
    until(condition, 120, str)


def loudness(score):
    return f"{analyze_score(score).loudness.integrated_lufs:.1f} LUFS"


def test_a_newer_request_replaces_a_stale_one_but_never_a_pin(helpers):
    score, watch = default_score(), watching.Watch()
    watch.pin(score)
    for step in range(50):
        score.tree.plant(0, step % 3)
        score.settings = score.settings.set("bias", step / 50)
        watch.follow(score)
    wait(lambda: watch.is_current and watch.pinned)
    watch.rest()
    # A kernel that was just compiled can round differently from one loaded from the cache.
    for seen, expected in ((watch.latest, score), (watch.pinned, default_score())):
        descriptors = analyze_score(expected).descriptors
        assert seen.report.descriptors == pytest.approx(descriptors, abs=1e-4)
    assert len(helpers.sent) <= 4


def test_a_helper_that_dies_is_said_and_replaced_at_the_next_change(helpers):
    changed = threading.Event()
    score, watch = default_score(), watching.Watch(changed.set)
    watch.follow(score)
    wait(lambda: helpers.processes)
    helpers.processes[0].kill()
    assert changed.wait(60)
    assert watch.latest.trouble == watching.LOST
    score.tree.bump(1)
    watch.follow(score)
    wait(lambda: watch.is_current)
    watch.rest()
    assert watch.latest.lufs


def test_the_helper_ends_by_itself_when_its_parent_has_gone():
    with start_module(watching.DESCRIBER, stdin=subprocess.PIPE) as process:
        process.stdin.close()
        assert process.wait(60) == 0


async def test_the_panel_follows_edits_and_settings_and_compares_with_the_pin(helpers):
    async with playing() as player:
        score, sound = player.instrument.session.score, player.app.surface.sound_panel.sound
        await player.press("i")
        await player.see(before := loudness(score))
        assert "bass-heavy" in player.text
        await player.press("I")
        await player.see("I unpins")
        await player.press("1 f")
        await player.see(loudness(score))
        assert f"pin {before.split()[0]}" in player.text
        assert "↓ thin" in player.text
        await player.press("2 3 4")
        await player.see("every strip is")
        await player.press("1")
        await player.until(lambda: sound.is_current)
        await player.press("I I")
        await player.see("I pins this")
        assert not player.instrument.machine.rings.header["frames"]

        for size in [(140, 40), (110, 38), (60, 12), (30, 5), (1, 1), (250, 70), (100, 30)]:
            await player.pilot.resize_terminal(*size)
            await player.pilot.pause()
            assert ("LUFS" in player.text) == (size[0] >= 60)
        assert "colour range" in player.text
        assert "15k" in player.text
    wait(lambda: helpers.processes[0].poll() is not None)
    assert len(helpers.processes) == 1


async def test_nothing_runs_while_the_panel_is_closed_and_old_figures_say_so(helpers):
    async with playing() as player:
        await player.press("] ]")
        assert not helpers.processes
        await player.press("i")
        await player.see("LUFS")
        await player.press("i 1")
        await player.until(lambda: helpers.processes[0].poll() is not None)
        await asyncio.sleep(0.3)
        assert (len(helpers.sent), "LUFS" in player.text) == (1, False)
        await player.press("i")
        await player.see("updating…")


async def test_opening_the_panel_over_a_focused_fader_gives_the_arrows_to_the_tree():
    async with playing() as player:
        player.app.query("#master Fader").first().focus()
        await player.press("i right")
        assert player.motif == [0]
