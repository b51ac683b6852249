"""A private JACK server with no sound card, and JACK's own monitor as the gear."""

import os
import re
import secrets
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from .components import need, until

CLOCK, START, CONTINUE, STOP = (0xF8,), (0xFA,), (0xFB,), (0xFC,)


class Jack:
    """Programs reach it with `env` in their environment."""

    def __init__(self, period=512, *, real_time=False):
        self._flags = f"{'-R' if real_time else '-r'} -S -t 2000 -d dummy -r 48000 -p {period}"
        need("jackd", "jackd2")
        pytest.importorskip("rtmidi", reason="needs python-rtmidi; pip install python-rtmidi")
        self.name = f"possibles-{secrets.token_hex(4)}"
        self.env = {
            "JACK_DEFAULT_SERVER": self.name,
            "JACK_NO_AUDIO_RESERVATION": "1",
            "JACK_NO_START_SERVER": "1",
        }
        self._monitors = []
        self.start()

    def start(self):
        # Synchronous, so that a busy machine makes a period late instead of losing its messages.
        command = f"jackd -n {self.name} {self._flags}"
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        self.process = subprocess.Popen(command.split(), env=os.environ | self.env, **quiet)
        until(lambda: "system:" in self.run("jack_lsp"))

    def run(self, *command):
        env = os.environ | self.env
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=20).stdout

    def monitor(self, name="drum-box"):
        self._monitors.append(Monitor(self, name))
        return self._monitors[-1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        for monitor in self._monitors:
            monitor.close()
        if self.process.poll() is not None:  # only an orderly end frees one of JACK's 8 places
            self.start()
        self.process.terminate()
        self.process.wait()
        for left in Path("/dev/shm").glob(f"jack*{self.name}*"):
            with suppress(OSError):
                left.unlink()


class Monitor:
    """A port that prints what it is sent."""

    def __init__(self, jack, name):
        self.port = f"{name}:input"
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [need("stdbuf", "coreutils"), "-oL", need("jack_midi_dump", "jackd2"), "-a", name],
            env=os.environ | jack.env,
            stdout=self._file,
            stderr=subprocess.DEVNULL,
        )
        until(lambda: self.port in jack.run("jack_lsp"))

    @property
    def messages(self):
        """Everything so far, each as a tuple of bytes."""
        text = os.pread(self._file.fileno(), 1 << 24, 0).decode()
        lines = re.findall(r"^ *\d+:((?: [0-9a-f]{2}\b)+).*\n", text, re.MULTILINE)
        return [tuple(bytes.fromhex(line)) for line in lines]

    def wait_for(self, message, times=1):
        until(lambda: self.messages.count(message) >= times, what=lambda: self.messages)
        return self.messages

    def close(self):
        self._process.send_signal(signal.SIGINT)  # on which it leaves the server in good order
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self._process.kill()
        self._process.wait()
        self._file.close()


def notes(messages):
    """The numbers of the note-ons."""
    return [message[1] for message in messages if message[0] >> 4 == 0x9]


def hanging(messages):
    """The notes that are left on. A note that starts twice, or ends twice, fails the test."""
    held = set()
    for status, *data in messages:
        if status >> 4 in (0x8, 0x9):
            key = status & 0x0F, data[0]
            assert (key in held) == (status >> 4 == 0x8), messages
            held ^= {key}
    return held
