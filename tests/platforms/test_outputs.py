"""Windows' and macOS's sound, against stand-ins that behave as PortAudio's and Apple's do."""

import ctypes
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from possibles.engine.machine import Deck, Machine
from possibles.engine.outputs import output, speaker, system_default
from possibles.engine.outputs.devices import choose, list_devices
from possibles.engine.outputs.output import Output, Phase
from possibles.engine.sessions import find_score
from support.components import until

SPEAKERS, PHONES = "Speakers (Realtek High Definition Audio)", "Headphones (WH-1000XM4 Stereo)"
SYSTEMS = {
    "MME": 0.09,
    "Windows DirectSound": 0.12,
    "Windows WASAPI": 0.003,
    "Windows WDM-KS": 0.01,
}


class WindowsPortAudio:
    """MME comes first and cuts names, and the default is the one that there was at the start."""

    PortAudioError, _exit_handler, _initialized = LookupError, print, 0
    WasapiSettings, _ffi = dict, SimpleNamespace(cast=lambda _, address: address)

    def __init__(self):
        self.systems_default, self.starts, self.asked, self.streams = SPEAKERS, 0, 0, []
        self._devices = [
            {"name": name[:31] if system == "MME" else name, "hostapi": number}
            | {"max_output_channels": 8, "default_samplerate": 48e3}
            | {"default_low_output_latency": latency_s, "index": 2 * number + (name == PHONES)}
            for number, (system, latency_s) in enumerate(SYSTEMS.items())
            for name in (SPEAKERS, PHONES)
        ]

    def ask(self):
        self.asked += 1
        return self.systems_default

    def _initialize(self):
        assert not self.streams
        self._initialized, self.starts = 1, self.starts + 1
        self.default = SimpleNamespace(device=[-1, int(self.systems_default == PHONES)])

    def _terminate(self):
        self._initialized = 0

    def query_hostapis(self):
        first = self.default.device[1]
        return [{"name": s, "default_output_device": 2 * n + first} for n, s in enumerate(SYSTEMS)]

    def query_devices(self, index=None):
        return self._devices if index is None else self._devices[index]

    def _StreamBase(self, _, *, device, samplerate, latency, extra_settings, **options):
        if not (extra_settings or {}).get("auto_convert"):
            raise self.PortAudioError("Invalid number of channels")
        callback = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_int64] * 6)(options["callback"])
        out, ended = (ctypes.c_float * 960)(), threading.Event()

        def play():
            while not ended.wait(0.01):
                callback(0, ctypes.addressof(out), 480, 0, 0, options["userdata"])

        self.streams.append(self._devices[device]["name"])
        thread = threading.Thread(target=play, daemon=True)
        return SimpleNamespace(
            samplerate=samplerate,
            latency=latency,
            start=thread.start,
            abort=lambda: (ended.set(), thread.join()),
            close=self.streams.clear,
        )


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", stand_in := WindowsPortAudio())
    monkeypatch.setattr(speaker, "survey_devices", list_devices)
    for module in (speaker, output):
        monkeypatch.setattr(module, "default_output", stand_in.ask)
    monkeypatch.setattr(output, "FOLLOW_S", 0)
    monkeypatch.setattr(output, "FROZEN_WATCHES", 100)  # the stand-in waits for the GIL
    return stand_in


def opened(name):
    return closing(Output(Machine(Deck(find_score(None, None))), None, name, 0.01))


def test_windows_devices_are_wasapis_alone_under_their_whole_names(windows):
    found = list_devices()
    assert [(device.name, device.system, device.is_default) for device in found] == [
        (SPEAKERS, "Windows WASAPI", True),
        (PHONES, "Windows WASAPI", False),
    ]
    assert choose(found, SPEAKERS[:31]).name == SPEAKERS  # as an older config.toml has it


def test_the_sound_follows_the_default_before_and_after_play_and_else_restarts_nothing(windows):
    with opened(None) as sound:
        sound.prepare()
        until(lambda: sound.state[:2] == (Phase.FOUND, SPEAKERS))
        windows.systems_default = PHONES
        until(lambda: sound.state[:2] == (Phase.FOUND, PHONES))
        sound.start()
        until(lambda: sound.state.words == f"{PHONES}, 48 kHz, 10 ms")
        starts, asked = windows.starts, windows.asked
        until(lambda: windows.asked > asked + 2)
        assert (windows.starts, windows.streams) == (starts, [PHONES])
        windows.systems_default = SPEAKERS
        until(lambda: sound.state.words == f"{SPEAKERS}, 48 kHz, 10 ms")
        assert windows.streams == [SPEAKERS]


def test_a_named_device_follows_nothing(windows):
    with opened("realtek") as sound:
        sound.start()
        until(lambda: sound.state.phase is Phase.OPEN)
        assert (windows.streams, windows.asked, sound.device.follows) == ([SPEAKERS], 0, None)


def test_core_audio_is_asked_as_its_header_says_and_told_to_use_a_thread_of_its_own(monkeypatch):
    """Through real C calls. Without that thread, its answer stays what it first was."""
    word, pointer = ctypes.c_uint32, ctypes.c_void_p
    words, state = ctypes.POINTER(word), SimpleNamespace(device=73, known=73, has_thread=False)

    @ctypes.CFUNCTYPE(ctypes.c_int32, word, words, word, pointer, word, ctypes.POINTER(pointer))
    def set_property(thing, address, _, __, size, data):
        state.has_thread = (thing, address[:3], size, data[0]) == (
            1,
            [0x726E6C70, GLOBAL, 0],
            8,
            None,
        )
        return 0

    @ctypes.CFUNCTYPE(ctypes.c_int32, word, words, word, pointer, words, words)
    def get_property(thing, address, _, __, size, data):
        if (thing, address[:3], size[0]) == (1, [0x644F7574, GLOBAL, 0], 4):
            data[0] = state.device if state.has_thread else state.known
        return 0

    def untyped(function):
        bare = ctypes.cast(function, ctypes.CFUNCTYPE(ctypes.c_int))
        bare.argtypes = None
        return bare

    GLOBAL = 0x676C6F62
    library = SimpleNamespace(
        AudioObjectSetPropertyData=untyped(set_property),
        AudioObjectGetPropertyData=untyped(get_property),
    )
    monkeypatch.setattr(system_default, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(system_default, "_core_audio", system_default._core_audio.__wrapped__)
    monkeypatch.setattr(ctypes, "CDLL", lambda _: library)
    assert system_default.default_output() == 73
    state.device = 91
    assert system_default.default_output() == 91
