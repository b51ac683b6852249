"""`possibles stream`, as a real process beside a real machine."""

import io
import signal
import stat
import subprocess
import time
import wave
from pathlib import Path

import numpy as np
import pytest

from possibles.engine.instrument.status import destination
from possibles.engine.outputs.stream import Encoder
from support.components import until
from support.remote import off_the_grid_s
from support.terminal import POSSIBLES, run


def attached(rig, listeners):
    until(lambda: rig.rig.tap.listeners == listeners)


def sounded(rig, seconds):
    end = rig.machine.rings.audio.end + seconds * rig.machine.rate
    until(lambda: rig.machine.rings.audio.end > end)


def test_it_waits_for_play_loses_no_hit_and_ends_with_it(listener, play):
    full, light = listener(), listener("--light")
    assert "Waiting for the instrument" in full.said()
    assert "Waiting for the instrument" in light.said()
    play("--bars", "1")
    for ear, form in ((full, (2, 48_000)), (light, (1, 22_050))):
        assert ear.form == form
        assert ear.wait_for_exit() == 0
        assert len(ear.hits_s()) == 8
        assert off_the_grid_s(ear.hits_s()) < (0.001 if ear is full else 0.004)  # a duller click
        assert ear.received[4:8] == ear.received[40:44] == b"\xff" * 4
        with wave.open(io.BytesIO(ear.received)) as read:
            assert read.getparams()[:3] == (form[0], 2, form[1])


def test_it_is_the_machines_own_sound_and_nothing_is_sent_while_stopped(rig, listener):
    made, ear = rig(), listener()
    assert not destination(made).is_heard
    attached(made, 1)
    assert destination(made).is_heard
    silence = len(ear.samples())
    made.rig.play()
    sounded(made, 0.5)
    made.rig.stop()
    until(lambda: not made.machine.audible)
    audio = made.machine.rings.audio
    until(lambda: len(ear.samples()) >= silence + audio.end)
    time.sleep(0.2)
    np.testing.assert_allclose(ear.samples()[silence:], audio.read(0, audio.end), atol=1e-4)
    ear.process.kill()
    attached(made, 0)


def test_a_stuck_listener_holds_up_nobody_and_skips_to_the_present(rig, listener):
    made, stuck, keen = rig(), listener(reading=False), listener()
    attached(made, 2)
    made.rig.play()
    assert off_the_grid_s(keen.hits_s(at_least=6)) < 0.001
    stalled_s = made.machine.rings.audio.end / 48_000
    stuck.start_reading()
    stuck.hits_s(at_least=3)
    assert len(stuck.samples()) / 48_000 < made.machine.rings.audio.end / 48_000 - stalled_s + 0.15


def test_it_finds_a_session_by_name_and_follows_it_through_a_switch(rig, listener):
    wanted, other = rig("Verse"), rig("other")
    ear = listener("--session", "verse")
    attached(wanted, 1)
    wanted.rig.tap.announce("chorus")
    wanted.rig.play()
    ear.hits_s(at_least=2)
    assert other.rig.tap.listeners == 0


def test_a_change_of_device_changes_neither_rate_nor_pitch():
    encoder, data = Encoder(48_000, light=False), b""
    for rate in (48_000, 96_000, 44_100, 48_000):
        tone = np.sin(np.arange(rate) * 2 * np.pi * 1000 / rate, dtype=np.float32) / 2
        for chunk in np.array_split(np.column_stack([tone, tone]), 100):
            data += encoder.encode(chunk, rate)
    left = np.frombuffer(data, "<i2")[::2]
    assert len(left) == pytest.approx(4 * 48_000, rel=0.01)
    for second in np.array_split(left, 4):
        assert np.abs(np.fft.rfft(second[2000:26_000])).argmax() * 2 == 1000


@pytest.mark.parametrize("is_up", [False, True])
def test_it_ends_when_its_reader_goes_though_nothing_is_being_sent(rig, listener, is_up):
    ear = listener(reading=False)
    ear.said()
    if is_up:
        attached(rig(), 1)
        ear.process.stdout.read(1000)
    ear.process.stdout.close()
    assert ear.wait_for_exit() == 0
    assert ear.said() == ""


def test_it_ends_when_the_instrument_crashes_even_if_stuck_and_clears_up(home, play, listener):
    stuck, player = listener(reading=False), play()
    player.wait_for("1 listener")
    (mark,) = (home / "state/live").glob("*.tap")
    memory = Path("/dev/shm", mark.stem)
    assert stat.S_IMODE(memory.stat().st_mode) == 0o600
    assert stat.S_IMODE(mark.parent.stat().st_mode) == 0o700
    player.process.kill()
    assert stuck.wait_for_exit() == 1
    assert "ended without closing" in stuck.process.stderr.read().decode()
    assert not memory.exists()
    assert not list(mark.parent.iterdir())


def test_no_clump_of_hits_follows_a_suspension(play, listener):
    ear, player = listener(), play()
    ear.hits_s(at_least=2)
    player.process.send_signal(signal.SIGSTOP)
    time.sleep(1.5)
    before, resumed_s = len(ear.hits_s()), time.monotonic()
    player.process.send_signal(signal.SIGCONT)
    hits_s = ear.hits_s(at_least=before + 4)[1:]  # it may have joined in the middle of the first
    assert off_the_grid_s(hits_s) < 0.001
    assert time.monotonic() - resumed_s > 0.7


def test_it_refuses_to_write_sound_onto_a_terminal(terminal):
    window = terminal("stream", size=(200, 24))
    assert window.wait_for_exit() == 1
    assert "pipe it into a player" in window.text


def test_a_full_disk_is_named(rig):
    rig()
    with Path("/dev/full").open("wb") as full:
        result = run("stream", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert result.stderr == "possibles: cannot write the stream: No space left on device\n"


def test_neither_it_nor_devices_imports_numba_or_textual(rig):
    rig()
    pipeline = ["sh", "-c", '"$@" stream | head -c 44 >/dev/null; "$@" devices', "sh", *POSSIBLES]
    command = ["env", "PYTHONPROFILEIMPORTTIME=1", *pipeline]
    imports = subprocess.run(command, capture_output=True, text=True, timeout=60).stderr
    assert "outputs.stream" in imports
    assert "outputs.devices" in imports
    assert " numba" not in imports
    assert " textual" not in imports
