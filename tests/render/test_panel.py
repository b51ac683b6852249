import asyncio
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from possibles.engine.children import Child
from possibles.engine.instrument import analyzer
from possibles.engine.kit.kit import kit_from
from possibles.engine.render.describing import analyze_score
from possibles.engine.score import Score, default_score
from support.components import until
from support.screens import playing


@pytest.fixture
def helpers(monkeypatch):
    """The processes that the panel has started, and the scores that it has sent them."""
    seen = SimpleNamespace(processes=[], sent=[])

    class Watched(Child):
        def call(self, function, snapshot):
            seen.processes += [self.process] * (self.process not in seen.processes)
            seen.sent.append(snapshot)
            return super().call(function, snapshot)

    monkeypatch.setattr(analyzer, "Child", Watched)
    return seen


def is_current(watch, score):
    watch.follow(score)
    return watch.latest and watch.latest.stamp == score.stamp


def wait(condition):
    until(condition, 120, str)


def loudness(score):
    return f"{analyze_score(score).loudness.integrated_lufs:.1f} LUFS"


def test_a_newer_request_replaces_a_stale_one_but_never_a_pin(helpers):
    score, watch = default_score(), analyzer.Analyzer(lambda: None)
    watch.pin(score)
    for step in range(50):
        score.tree.plant(0, step % 3)
        score.settings = score.settings.set("bias", step / 50)
        watch.follow(score)
    wait(lambda: is_current(watch, score) and watch.pinned)
    watch.close()
    # A kernel that was just compiled can round differently from one loaded from the cache.
    for seen, expected in ((watch.latest, score), (watch.pinned, default_score())):
        descriptors = analyze_score(expected).descriptors
        assert seen.report.descriptors == pytest.approx(descriptors, abs=1e-4)
    assert len(helpers.sent) <= 4


def test_a_helper_that_dies_is_said_and_replaced_at_the_next_change(helpers):
    score, watch = default_score(), analyzer.Analyzer(lambda: None)
    watch.toggle()
    watch.follow(score)
    wait(lambda: helpers.processes)
    helpers.processes[0].kill()
    wait(lambda: watch.latest)
    assert watch.latest.trouble == analyzer.LOST
    score.tree.bump(1)
    watch.follow(score)
    wait(lambda: is_current(watch, score))
    watch.close()
    assert watch.latest.lufs


async def test_the_panel_follows_edits_and_settings_and_compares_with_the_pin(helpers):
    async with playing() as player:
        score = player.instrument.score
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
        await player.until(lambda: is_current(player.instrument.analyzer, score))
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


async def test_the_panel_hears_a_kit_that_is_lent(helpers, tmp_path):
    soundfile.write(
        tmp_path / "beep.wav", np.sin(np.arange(4000) / 5) * np.linspace(1, 0, 4000), 44_100
    )
    own = default_score()
    lent = Score(own.trees, own.settings.set("sample", tmp_path / "beep.wav", 0, 0))
    assert loudness(own) != loudness(lent)
    async with playing() as player:
        player.instrument.lend(kit_from({"kick": tmp_path / "beep.wav"}))
        await player.press("i")
        await player.see(loudness(lent))
        assert "updating" not in player.text
        player.instrument.lend({})
        await player.see(loudness(own))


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
