"""Uses each part of the installed program once, in the working folder, on any system.

With the name of a PortAudio host API, it plays through that one's default device.
"""

import faulthandler
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import soundfile

from possibles.dsp.voices import VOICES
from possibles.engine.instrument import Instrument, Routing
from possibles.engine.kit.scan import Scan
from possibles.engine.outputs.system_default import default_output
from possibles.engine.preferences import Preferences
from possibles.engine.score import read_score
from possibles.engine.score.gallery import EXAMPLES
from possibles.engine.sessions import Session
from possibles.tui import Possibles

POSSIBLES = [sys.executable, "-P", "-m", "possibles"]
SAMPLE = Path("kit/é\u3000太鼓.wav")
PATIENCE_S = 900  # an emulator compiles for minutes


def run(*arguments):
    began_s = time.monotonic()
    done = subprocess.run(
        [*POSSIBLES, *map(str, arguments)], input=b"", capture_output=True, timeout=PATIENCE_S
    )
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0, said
    print(f"{time.monotonic() - began_s:5.1f} s  possibles {arguments[0]}", flush=True)
    return said


def render():
    """The default score, the example with the most layers, and four layers of sixteen voices."""
    assert all(read_score(example.path).motifs for example in EXAMPLES)
    layered = max(EXAMPLES, key=lambda example: len(read_score(example.path).trees))
    tree = {"c": [{"s": first, "c": [{"s": then} for then in range(5)]} for first in range(4)]}
    strips = [{"voice": name, "pan": n % 3 - 1} for n, name in enumerate(list(VOICES)[-16:])]
    layers = [{"tree": tree, "strips": strips[n : n + 4]} for n in range(0, 16, 4)]
    Path("voices.json").write_text(json.dumps({"layers": layers, "fx": {"drive": 0.3}}))
    for name, score in {"groove": [], "example": [layered.path], "voices": ["voices.json"]}.items():
        run("render", *score, "--seed=7", "--bars=4", "-o", f"render-{name}.wav")
    assert "lufs" in run("analyze", "render-groove.wav", "--json")


def scan():
    SAMPLE.parent.mkdir()
    seconds = np.arange(12_000) / 48_000
    soundfile.write(SAMPLE, np.sin(2 * np.pi * 55 * seconds) * np.exp(-20 * seconds) / 2, 48_000)
    found = Scan(SAMPLE.parent, ())
    assert found.ended.wait(PATIENCE_S)
    assert [Path(sample.source).name for sample in found.vetted] == [SAMPLE.name], found.refused


def play(system):
    """A sample in every cell, which a recording and a listener to the stream must both get."""
    kick, kit = {"c": [{"s": 0}]}, {"strips": {"kick": {"sample": SAMPLE.as_posix()}}}
    Path("pulse.json").write_text(json.dumps({"tree": kick, "params": kit, "fx": {"reverb": 0}}))
    if system:
        listed = run("devices")
        assert any(system in line and "the default" in line for line in listed.split("\n")), listed
        assert default_output() or sys.platform == "linux"
    command = [*POSSIBLES, "stream"]
    with Path("stream.wav").open("wb") as out:
        ear = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, stderr=subprocess.PIPE)
    try:
        assert b"Waiting" in ear.stderr.readline()
        device = [] if system else ["--device=none"]
        said = run("play", "pulse.json", "--bars=2", "--record=recording.wav", *device)
        print(said, end="")
        assert ear.wait(PATIENCE_S) == 0
    finally:
        ear.kill()
    for name in ("recording.wav", "stream.wav"):
        samples, rate = soundfile.read(name)
        assert len(samples) > 3 * rate and samples.max() > 0.1, name


def look_around():
    faulthandler.dump_traceback_later(180, exit=True)

    async def press_keys(pilot):
        async def press(key, outcome):
            await pilot.press(key)
            deadline_s = time.monotonic() + 60
            while not outcome():
                assert time.monotonic() < deadline_s, (key, app.screen)
                await pilot.pause(0.05)

        for key in ("?", "b", "ctrl+o"):
            await press(key, lambda: app.screen is not app.surface)
            await pilot.pause()
            for _ in app.screen_stack[1:]:  # the browser first asks for a folder
                await press("escape", lambda left=app.screen: app.screen is not left)
        await press("f", lambda: len(instrument.editor.tree) == 16)
        await press("space", lambda: instrument.machine.rings.cells_after(2))
        await pilot.press("ctrl+q")

    instrument = Instrument(Session.open(), Routing(device="none"), Preferences())
    app = Possibles(instrument)
    app.run(headless=True, auto_pilot=press_keys)
    instrument.close()
    assert app.return_code == 0
    assert "16 motifs" in run("show")


os.environ["POSSIBLES_HOME"] = str(Path("home").absolute())
render()
scan()
play(sys.argv[1] if sys.argv[1:] else None)
look_around()
log = Path("home/state/possibles.log")
assert "Traceback" not in (logged := log.read_text("utf-8") if log.exists() else ""), logged
