"""Real programs that tests run against. Where one is missing, its tests say what to install."""

import ctypes.util
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

from possibles.engine import notices

RATE = 44_100  # PortAudio reports this for a PulseAudio sink of any rate
PLUGIN = "alsa-lib/libasound_module_pcm_pulse.so"


def _need_linux(what):
    if sys.platform != "linux":
        pytest.skip(f"needs {what} on Linux, where a test can keep it from the speakers")


def need_portaudio():
    _need_linux("PortAudio")
    if not ctypes.util.find_library("portaudio"):
        pytest.skip("needs PortAudio; on Debian, apt install libportaudio2")


def need(program, packages):
    _need_linux(program)
    found = shutil.which(program, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    return found or pytest.skip(f"needs {program}; on Debian, apt install {packages}")


def until(condition, timeout_s=30, what=None):
    """Wait for `condition()` to give something true, and return that."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out: {what() if what else condition}"
        time.sleep(0.02)
    return result


class SoundServer:
    """A private PulseAudio with a null sink. Programs reach it with `env` in their environment."""

    def __init__(self, rate=RATE, channels=2):
        packages = "pulseaudio pulseaudio-utils libportaudio2 libasound2-plugins"
        self._program = need("pulseaudio", packages)
        need("parec", packages)
        need_portaudio()
        if not any(any(Path("/usr").glob(f"{lib}/{PLUGIN}")) for lib in ("lib*", "lib/*")):
            pytest.skip(f"needs ALSA's PulseAudio plug-in; on Debian, apt install {packages}")
        self.rate, self.channels = rate, channels
        self.folder = Path(tempfile.mkdtemp(prefix="sound"))  # a socket's path must be short
        # ALSA's default is named here, so that a test never reaches the machine's own speakers.
        (self.folder / "alsa.conf").write_text("pcm.default { type pulse }\n")
        self.env = {
            "PULSE_SERVER": f"unix:{self.folder}/socket",
            "ALSA_CONFIG_PATH": str(self.folder / "alsa.conf"),
        }
        self.start()

    def start(self):
        sink = f"sink_name=sink rate={self.rate} channels={self.channels} format=float32le"
        self.process = subprocess.Popen(
            [
                *(self._program, "-n", "--exit-idle-time=-1", "--use-pid-file=no"),
                *(
                    "-L",
                    f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/socket",
                ),
                *("-L", f"module-null-sink {sink} norewinds=1"),
            ],
            env=os.environ | {"HOME": str(self.folder), "XDG_RUNTIME_DIR": str(self.folder)},
            stderr=subprocess.DEVNULL,
        )
        until(lambda: "sink" in self.pactl("list", "short", "sinks"))

    def pactl(self, *arguments):
        env = os.environ | self.env
        return subprocess.run(["pactl", *arguments], env=env, capture_output=True, text=True).stdout

    @property
    def streams(self):
        """How many programs have the sink open."""
        return len(self.pactl("list", "short", "sink-inputs").splitlines())

    def record(self, sink="sink"):
        return Recording(self, sink)

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)


class Recording:
    """What the sink plays from now on."""

    def __init__(self, server, sink):
        self._channels = server.channels
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        shape = f"--format=float32le --rate={server.rate} --channels={server.channels}"
        command = ["parec", "-d", f"{sink}.monitor", "--latency-msec=30", *shape.split()]
        self._process = subprocess.Popen(command, env=os.environ | server.env, stdout=self._file)
        until(lambda: len(self.samples()))

    def samples(self):
        """Everything so far, as (frames, channels)."""
        size = os.fstat(self._file.fileno()).st_size // (4 * self._channels) * 4 * self._channels
        data = os.pread(self._file.fileno(), size, 0)
        return np.frombuffer(data, np.float32).reshape(-1, self._channels)

    def stop(self):
        self._process.terminate()
        self._process.wait()
        with self._file:
            return self.samples()


def onsets(samples, rate, threshold=0.1):
    """The frames at which hits begin: loud, after 20 ms that were not."""
    loud = np.flatnonzero(np.abs(samples).reshape(len(samples), -1).max(axis=1) > threshold)
    return loud[np.diff(loud, prepend=-rate) > 0.02 * rate]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def said():
    """The notices that are waiting for a screen to show them."""
    return list(notices._waiting)
