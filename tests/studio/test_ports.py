"""Finding a port by name, and what is said where there is none."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from possibles.engine.preferences import preferences_path, read_preferences
from possibles.engine.studio import ports as module
from possibles.engine.studio.ports import PortError, Watch, choose, list_ports
from support.terminal import run


def ports(**systems):
    return list_ports({s: SimpleNamespace(get_ports=names.copy) for s, names in systems.items()})


STUDIO = ports(
    alsa=["TR-8S:TR-8S MIDI 1 24:0", "TR-8S:TR-8S CTRL 24:1", "Pad:In 28:0", "Pad:In 32:0"],
    jack=["Midi-Bridge:TR-8S MIDI 1", "Hydrogen:RX"],
)


@pytest.mark.parametrize(
    ("wish", "name", "system"),
    [
        ("hydro", "Hydrogen:RX", "jack"),
        ("tr-8s midi", "TR-8S:TR-8S MIDI 1", "alsa"),
        ("TR-8S:TR-8S CTRL 24:1", "TR-8S:TR-8S CTRL", "alsa"),
        ("32:0", "Pad:In 32:0", "alsa"),
        ("Virtual", "virtual", "alsa"),
        ("virtual:alsa", "virtual", "alsa"),
        ("virtual:jack", "virtual:jack", "jack"),
    ],
)
def test_a_port_answers_to_part_of_its_name(wish, name, system):
    port = choose(STUDIO, wish)
    assert (port.name, port.system) == (name, system)


def test_a_windows_port_keeps_its_name_and_stays_open_as_other_gear_comes_and_goes(monkeypatch):
    """RtMidi's `MidiOutWinMM::getPortName` ends each name with its place in the list."""
    monkeypatch.setattr(module, "watchdog", lambda _: None)
    monkeypatch.setattr(module, "tell", lambda _: None)
    gear = ["Microsoft GS Wavetable Synth", "Boutique 2"]
    client = SimpleNamespace(get_ports=lambda: [f"{name} {n}" for n, name in enumerate(gear)])
    port = choose(list_ports({"winmm": client}), "Boutique 2 1")
    watch = Watch(port, client)
    gear.insert(1, "Boutique")
    assert port.name == "Boutique 2" and not watch.has_gone()
    assert choose(list_ports({"winmm": client}), port.name).listed_as == "Boutique 2 2"
    gear.pop()
    assert watch.has_gone()


def test_a_name_that_fits_several_ports_or_none_is_refused_with_the_fix():
    with pytest.raises(PortError, match="name one of Pad:In 28:0; Pad:In 32:0"):
        choose(STUDIO, "pad")
    with pytest.raises(PortError, match="`possibles devices` lists them"):
        choose(ports(winmm=["Synth 0"]), "virtual")


def test_without_the_extra_one_line_names_it_and_the_rest_works(tmp_path):
    for name in ("rtmidi", "supriya_midi"):
        (tmp_path / f"{name}.py").write_text("raise ModuleNotFoundError")
    env, wav = {"PYTHONPATH": str(tmp_path)}, tmp_path / "set.wav"
    score = tmp_path / "short.json"
    score.write_text('{"params": {"cells_per_bar": 1}, "tree": {"root": {"c": [{"s": 0}]}}}')
    played = run("play", score, "--bars=1", "--midi-out=virtual", "--record", wav, env=env)
    assert (played.returncode, played.stderr.count("--extra midi")) == (0, 1)
    assert wav.stat().st_size > 48_000
    listed = run("devices", env=env)
    assert (listed.returncode, listed.stderr.count("--extra midi")) == (0, 1)


def test_devices_lists_midi_ports_and_no_library_is_heard_from(jack):
    jack.monitor("drum-box")
    listed = run("devices", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "  drum-box:input  (jack)\n" in listed.stdout
    assert "  virtual" in listed.stdout
    assert not any(word in listed.stderr for word in ("numba", "textual", "rtmidi", "ALSA lib"))


def test_nothing_of_midi_is_loaded_unless_it_is_asked_for():
    program = """
import sys
from possibles.engine.machine import Deck
from possibles.engine.instrument.rig import Rig, Routing
from possibles.engine.preferences import Preferences
from possibles.engine.sessions import find_score
rig = Rig(Deck(find_score(None, None)), "test", Routing("none"), Preferences())
rig.stop(), rig.close()
print([name for name in sys.modules if name.endswith(("rtmidi", "midi_out", "ports", "schedule"))])
"""
    done = subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, text=True)
    assert done.stdout == "[]\n"


@pytest.mark.parametrize(
    "line",
    [
        "midi_channel = 17",
        "midi_channel = 1.5",
        "midi_notes = { kick = 128 }",
        "midi_notes = { tom = 45 }",
        "midi_notes = [36]",
        "midi_offset_ms = nan",
        'midi_out = "a\\u0000"',
        "takes = 3",
    ],
)
def test_a_bad_setting_is_named_and_its_default_serves(line):
    preferences_path().parent.mkdir(parents=True)
    preferences_path().write_text(line)
    name, preferences = line.split()[0], read_preferences()
    assert [f"{name} must be" in mistake for mistake in preferences.mistakes] == [True]
    assert not getattr(preferences, name)
