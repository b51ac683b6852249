"""Controllers and OSC, from their bytes to the score."""

import random
import socket
import subprocess
from contextlib import closing

import pytest
from pythonosc.osc_message_builder import OscMessageBuilder

from possibles.engine.inputs.controls import Note
from possibles.engine.inputs.midi_in import Message
from possibles.engine.inputs.osc import orders
from possibles.engine.inputs.tapping import Tapper
from possibles.engine.instrument import Command
from possibles.engine.instrument.remote import ADDRESSES
from possibles.engine.preferences import (
    is_osc_address,
    osc_address,
    preferences_path,
    read_preferences,
)
from possibles.tui.acts import ACTS
from support.components import need, said, until
from support.screens import instrument, playing
from support.terminal import run

CONTROLS = """[controls]
"cc 74" = "bias"  # the big knob
"cc 71 channel 2" = "layer/2/bias"
"note 36" = "layer/1/mute"
"cc 20" = "play"
"program 0" = "playing"
"""


def configure(text):
    preferences_path().parent.mkdir(parents=True, exist_ok=True)
    preferences_path().write_text(text)


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def packet(address, *values):
    builder = OscMessageBuilder(address)
    for value in values:
        builder.add_arg(value)
    return builder.build().dgram


def bundle(*packets):
    return b"#bundle\0" + bytes(8) + b"".join(len(p).to_bytes(4) + p for p in packets)


@pytest.fixture
def desk():
    configure(CONTROLS)
    with closing(instrument()) as opened:
        opened.send = lambda *data: opened.remote.hear_midi([Message(7.0, bytes(data))])
        yield opened


def test_a_knob_picks_the_value_up_and_then_spans_the_range_with_a_centre_at_64(desk):
    def turn(*positions):
        return [desk.send(0xB5, 74, position) or desk.settings.bias for position in positions]

    assert turn(0, 32) == [0, 0] and desk.message == "Turn the knob up to pick up bias."
    assert turn(127, 64, 32, 0) == [1, 0, -0.5, -1] and not desk.message
    desk.do(Command("bias", 0.5))
    assert turn(1, 64, 127) == [0.5, 0.5, 1]


def test_a_control_keeps_to_its_channel_and_its_layer(desk):
    desk.send(0xB1, 71, 64)
    assert desk.message == "There is no layer 2."
    desk.do(Command("copy_layer"))
    for message in (0xB1, 71, 64), (0xB1, 71, 0), (0xB0, 71, 64), (0xB0, 71, 127):
        desk.send(*message)
    assert [layer.bias for layer in desk.settings.layers] == [None, -1]


def test_a_note_toggles_a_switch_and_releases_do_nothing(desk):
    for message in (0x99, 36, 90), (0x89, 36, 40), (0x99, 36, 0), (0xB0, 20, 0):
        desk.send(*message)
    assert desk.settings.layers[0].mute and not desk.is_playing
    desk.send(0xB0, 20, 127)
    assert desk.is_playing
    desk.send(0xC0, 0)
    assert not desk.is_playing


def test_only_the_notes_that_are_not_bound_reach_a_listener(desk):
    desk.remote.on_note = (heard := []).append
    for message in (0x99, 36, 90), (0x99, 38, 70), (0x89, 38, 0), (0xB0, 1, 5):
        desk.send(*message)
    assert heard == [Note(7.0, 10, 38, 70)] and not desk.machine.audible


def test_a_learnt_control_is_kept_beside_what_was_typed(desk):
    desk.remote.learning = "reverb"
    desk.send(0xB2, 9, 100)
    desk.tick()
    until(lambda: read_preferences().controls.get("cc 9 channel 3") == "reverb")
    assert preferences_path().read_text().startswith(CONTROLS)
    assert desk.settings.reverb < 0.5


def test_mistakes_under_controls_are_named_and_the_rest_serve():
    configure('[controls]\n"cc 200" = "bias"\n"cc 1" = "forget"\n"cc 2" = [1]\n"CC 3" = "bpm"\n')
    with closing(instrument()) as opened:
        assert list(opened.remote.bound.values()) == ["bpm"]
    assert [notice.split('"')[1] for notice in said()] == ["cc 200", "cc 1", "cc 2"]


def test_only_performing_commands_are_within_reach():
    strips = {f"strip/{n}/{name}" for n in "1234" for name in ("gain", "pan", "mute")}
    others = {"bias", "bpm", "master", "drive", "glue", "reverb", "playing", "mute"}
    triggers = {"play", "go_home", "take", "tap", *(f"cue_{n}" for n in "56789")}
    assert {command.name for command in ADDRESSES.values()} == strips | others | triggers


def test_any_bytes_on_either_input_are_harmless(desk):
    rng, before = random.Random(1), desk.score.tree.motifs()
    whole = bundle(packet("/possibles/bias", 0.5, "x", b"y", [1]), bundle(packet("/a", 2)))
    for _ in range(3000):
        desk.send(rng.choice([0xB0, 0x90, 0xC0, 0xF0, 0xF2, 5]), *rng.randbytes(rng.randrange(4)))
        damaged = bytearray(whole[: rng.randrange(10, 200)])
        for _ in range(3):
            damaged[rng.randrange(len(damaged))] = rng.choice([0, 255, 252, rng.randrange(256)])
        desk.remote.hear_osc(list(orders(bytes(damaged))))
    assert not list(orders(b"#bundle\0" + bytes(8) + (-4).to_bytes(4, signed=True)))
    assert desk.score.tree.motifs() == before and len(said()) == 5


def test_oscsend_is_obeyed_and_can_only_perform():
    oscsend, port = need("oscsend", "liblo-tools"), free_port()
    with closing(instrument(osc=str(port))) as opened:
        until(lambda: opened.rig.inputs.words == f"OSC: 127.0.0.1:{port}.")
        for line in (
            *("forget", "quit", "bias f nan", "bias s loud", "play i 0"),
            *("bpm i 9000", "master d 0.25", "layer/1/strip/2/mute T", "layer/9/mute i 1"),
            "reverb f 0.5",
        ):
            subprocess.run([oscsend, "127.0.0.1", str(port), *f"/possibles/{line}".split()])
        until(lambda: opened.settings.reverb == 0.5)
        settings = opened.settings
        assert (settings.bias, settings.bpm, settings.master) == (0, 240, 0.25)
        assert settings.layers[0].strips[1].mute and len(opened.score.tree) == 15
        assert not opened.is_playing and not opened.has_ended
        assert "OSC: /possibles/bias takes a number." in said()
        subprocess.run([oscsend, "127.0.0.1", str(port), "/possibles/play"])
        until(lambda: opened.is_playing)


def test_an_osc_port_that_is_taken_is_said_and_picked_up_when_it_is_free():
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        with closing(instrument(osc=str(other.getsockname()[1]))) as opened:
            assert "give --osc another" in until(said)[0]
            other.close()
            until(lambda: opened.rig.inputs.osc.port)


def test_an_osc_address_is_on_loopback_unless_it_names_a_host():
    assert osc_address("9000") == osc_address(":9000") == ("127.0.0.1", 9000)
    assert osc_address("[::1]:1") == ("::1", 1)
    assert not any(map(is_osc_address, ["0", "70000", "9000 1", True]))
    done = run("play", "--osc", "localhost")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_taps_are_averaged_and_a_pause_or_a_new_pace_starts_afresh():
    tapper = Tapper()
    times_s = [10, 10.51, 10.99, 11.5, 12.5, 13.5, 20, 20.25, 20.28, 20.31]
    tempos = [None, 117.6, 121.2, 120, 60, 60, None, 240, None, None]
    assert [tapper.tap(time_s) for time_s in times_s] == tempos


async def test_the_palette_sets_osc_the_clock_and_its_offset_and_they_are_kept():
    port = free_port()
    async with playing() as player:
        for act, typed in ("osc", str(port)), ("sync", "midi"), ("sync", "offset -8"):
            player.app.perform(ACTS[act])
            await player.pilot.pause()
            await player.type(typed)
            await player.press("enter")
        await player.see(f"127.0.0.1:{port}")
        await player.see("Sync: no MIDI")
        assert player.instrument.rig.inputs.follower.offset_s == -0.008
        await player.press("T")
        await player.see("Tap again")
    kept = read_preferences()
    assert (kept.osc, kept.sync, kept.sync_offset_ms) == (str(port), "midi", -8)
