"""Real sound servers that die, freeze and come back, and the system's own players."""

import os
import signal
import subprocess
import time
import wave

import numpy as np
import pytest

from possibles.engine.outputs.devices import survey_devices
from possibles.engine.preferences import read_preferences
from support.components import RATE, need, need_portaudio, onsets, until
from support.remote import off_the_grid_s, processes_in


def heard_s(recording, hits):
    until(lambda: len(onsets(recording.samples(), RATE, 0.25)) >= hits)
    return onsets(recording.stop(), RATE, 0.25) / RATE


def test_the_walk_outlives_a_killed_and_a_frozen_server_and_the_sound_returns(
    sound_server, terminal, listener, pulse
):
    ear, window = listener(), terminal(pulse, size=(160, 30))
    window.wait_for("1 listener")
    window.press("space")
    window.wait_for("44.1 kHz")
    for fail, mend in (
        (sound_server.kill, sound_server.start),
        (sound_server.freeze, sound_server.thaw),
    ):
        fail()
        window.wait_for('"default" stopped answering')
        ear.hits_s(at_least=len(ear.hits_s()) + 2)
        mend()
        window.wait_for("44.1 kHz")
        heard_s(sound_server.record(), 2)
    assert ear.form == (2, RATE)
    assert b"ALSA" not in window.received
    assert b"Expression" not in window.received

    sound_server.freeze()
    window.press("ctrl+q")
    assert window.wait_for_exit(5) == 0


def test_the_sound_moves_with_the_servers_default_sink(sound_server, play):
    play().wait_for("44.1 kHz")
    sound_server.pactl("load-module", "module-null-sink", "sink_name=phones", "norewinds=1")
    recording = sound_server.record("phones")
    assert not recording.samples().any()
    sound_server.pactl("set-default-sink", "phones")
    assert len(heard_s(recording, 2)) >= 2


def test_a_server_that_freezes_before_play_is_named_and_the_walk_starts(sound_server, terminal):
    window = terminal()
    window.wait_for("Sound: default.")
    sound_server.freeze()
    window.press("space")
    window.wait_for('"default" stopped answering')
    window.wait_for("No output")
    sound_server.thaw()
    window.wait_for("44.1 kHz")


def test_a_suspension_is_a_counted_dropout_and_no_clump(sound_server, play):
    recording, player = sound_server.record(), play()
    player.wait_for("44.1 kHz")
    until(lambda: len(onsets(recording.samples(), RATE, 0.25)) >= 2)
    player.process.send_signal(signal.SIGSTOP)
    time.sleep(1.2)
    before = len(onsets(recording.samples(), RATE, 0.25))
    player.process.send_signal(signal.SIGCONT)
    player.wait_for("dropout")
    until(lambda: len(onsets(recording.samples(), RATE, 0.25)) >= before + 4)
    sound = recording.stop()
    sound = sound[sound.any(axis=1)]  # each kick rings into the next, so this cuts only dropouts
    assert np.diff(onsets(sound, RATE, 0.25)).min() > 0.2 * RATE
    assert "stopped answering" not in player.said


def test_the_device_and_the_delay_are_chosen_in_the_app_and_kept(sound_server, terminal):
    def pick(command, title, choice):
        window.press("ctrl+p")
        window.wait_for("Commands")
        window.type(f"{command}\r")
        window.wait_for(title)
        window.type(f"{choice}\r")

    window = terminal("--device", "none")
    window.wait_for("the device is set to none")
    window.press("space")
    window.wait_for("No output")
    pick("choose the sound device", "The system's default", "default ALSA")
    window.wait_for("44.1 kHz")
    heard_s(sound_server.record(), 2)
    assert read_preferences().device == "default"
    pick("choose the sound device", "The system's default", "none")
    window.wait_for("the device is set to none")
    until(lambda: sound_server.streams == 0)
    pick("delay the trace", "0 ms", "380")
    window.wait_for("run 380 ms behind")
    until(lambda: read_preferences().ear_delay_ms == 380)


def test_a_mono_device_at_96_khz_hears_hits_on_the_grid(tmp_path, monkeypatch, play, request):
    need_portaudio()
    monkeypatch.setenv("JACK_DEFAULT_SERVER", name := f"possibles-{os.getpid()}")
    monkeypatch.setenv("JACK_NO_AUDIO_RESERVATION", "1")
    dummy = "-r -d dummy -r 96000 -p 2048 -P 1 -C 1"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    jack = subprocess.Popen([need("jackd", "jackd2"), "-n", name, *dummy.split()], **quiet)
    request.addfinalizer(lambda: (jack.terminate(), jack.wait()))
    subprocess.run(["jack_wait", "-w", "-t", "20"], check=True, **quiet)
    assert [(device.rate, device.channels) for device in survey_devices()] == [(96_000, 1)]
    player = play()
    player.wait_for("96 kHz")
    ports = subprocess.check_output(["jack_lsp"], text=True).split()
    (port,) = [port for port in ports if not port.startswith("system:")]
    subprocess.run(["jack_rec", "-f", tmp_path / "a.wav", "-d", "2", port], check=True, **quiet)
    player.close()
    with wave.open(str(tmp_path / "a.wav")) as file:
        hits_s = onsets(np.frombuffer(file.readframes(-1), "<i2") / 32768, 96_000, 0.25) / 96_000
    assert np.median(np.diff(hits_s)) == pytest.approx(0.25, abs=0.001)


def test_a_configuration_that_aborts_portaudio_does_not_stop_the_walk(tmp_path, play, listener):
    (empty := tmp_path / "empty.conf").touch()
    ear, player = listener(), play(env={"ALSA_CONFIG_PATH": str(empty)})
    ear.hits_s(at_least=2)
    ear.close()
    player.wait_for("No sound: ")
    assert player.process.poll() is None


@pytest.fixture
def without_portaudio(tmp_path):
    """As sounddevice behaves then, and with a pw-play that has no server to talk to."""
    (folder := tmp_path / "bare").mkdir()
    (folder / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    (folder / "pw-play").write_text("#!/bin/sh\nexit 1\n")
    (folder / "pw-play").chmod(0o700)
    return {"PYTHONPATH": str(folder), "PATH": f"{folder}:{os.environ['PATH']}"}


def test_without_portaudio_a_working_player_gets_every_hit_and_is_not_left_behind(
    sound_server, without_portaudio, play, home
):
    recording, player = sound_server.record(), play("--bars", "1", env=without_portaudio)
    player.wait_for("Sound: paplay, the system's player.")
    assert player.process.wait(30) == 0
    hits_s = heard_s(recording, 8)
    assert len(hits_s) == 8
    assert off_the_grid_s(hits_s) < 0.1  # a player that ran dry starts a little later
    until(lambda: not [line for line in processes_in(home).values() if "pulseaudio" not in line])


def test_the_systems_player_returns_with_its_server_and_goes_with_a_crash(
    sound_server, without_portaudio, play, home
):
    player = play(env=without_portaudio)
    until(lambda: "paplay" in player.said and sound_server.streams, 60)
    sound_server.freeze()
    player.wait_for('"paplay" stopped answering')
    sound_server.kill()
    sound_server.start()
    player.wait_for("the system's player")
    heard_s(sound_server.record(), 2)
    player.process.kill()
    until(lambda: not [line for line in processes_in(home).values() if "pulseaudio" not in line])


def test_with_neither_portaudio_nor_a_player_it_names_the_package(without_portaudio, play):
    play(env=without_portaudio).wait_for("apt install libportaudio2")
