"""A real sshd, listeners to the stream, and a look at which processes are left."""

import getpass
import io
import json
import os
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np

from .components import need, onsets, until
from .terminal import POSSIBLES

HEADER_BYTES = 44
CELL_S = 0.25  # of the default score
PASSED_ON = ("ALSA_CONFIG_PATH", "PULSE_SERVER", "PIPEWIRE_REMOTE", "JACK_DEFAULT_SERVER")


class Sshd:
    """On 127.0.0.1, with throw-away keys and a home of its own. `env` puts its client on PATH."""

    def __init__(self, folder):
        sshd, ssh = need("sshd", "openssh-server"), need("ssh", "openssh-client")
        (folder / "bin").mkdir(parents=True)
        for key in ("host", "user"):
            subprocess.run(
                ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True
            )
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)  # root's sshd will not start without it
        cache = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")  # the compiled kernel
        env = {name: os.environ[name] for name in PASSED_ON}
        env |= {"HOME": folder, "XDG_CACHE_HOME": cache, "LANG": "C.UTF-8"}
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host\nPidFile none\n"
            f"AuthorizedKeysFile {folder}/user.pub\nAuthenticationMethods publickey\n"
            "StrictModes no\nPermitUserRC no\nDisableForwarding yes\n"
            f"UsePAM {'yes' if os.geteuid() == 0 else 'no'}\n"
            f"SetEnv {' '.join(f'{name}={value}' for name, value in env.items())}\n"
        )
        (folder / "known_hosts").write_text(
            f"[127.0.0.1]:{self.port} {(folder / 'host.pub').read_text()}"
        )
        (folder / "ssh_config").write_text(
            f"IdentityFile {folder}/user\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n"
            f"UserKnownHostsFile {folder}/known_hosts\nUpdateHostKeys no\n"
        )
        client = folder / "bin/ssh"
        client.write_text(f'#!/bin/sh\nexec {ssh} -F {folder}/ssh_config "$@"\n')
        client.chmod(0o700)
        self.env = {"PATH": f"{client.parent}:{os.environ['PATH']}"}
        self.ssh = [str(client), "-p", str(self.port), f"{getpass.getuser()}@127.0.0.1"]
        log = folder / "sshd.log"
        log.touch()
        self.process = subprocess.Popen([sshd, "-D", "-f", folder / "sshd_config", "-E", log])
        until(lambda: "Server listening" in log.read_text(), what=log.read_text)

    def close(self):
        self.process.terminate()
        self.process.wait()


class Listener:
    """`possibles stream`, or a shell command that stands for it. It is read while `reading`."""

    def __init__(self, *arguments, shell=None, env=None, reading=True):
        self.process = subprocess.Popen(
            ["sh", "-c", f"exec {shell}"] if shell else [*POSSIBLES, "stream", *arguments],
            bufsize=0,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.received = bytearray()
        self._thread = threading.Thread(target=self._read, daemon=True)
        if reading:
            self.start_reading()

    def start_reading(self):
        self._thread.start()

    def _read(self):
        while data := self.process.stdout.read(io.DEFAULT_BUFFER_SIZE):
            self.received += data

    def said(self):
        """Its next line of messages."""
        return self.process.stderr.readline().decode()

    @property
    def form(self):
        """Its channels and its rate."""
        until(lambda: len(self.received) >= HEADER_BYTES, 60)
        return struct.unpack("<HI", self.received[22:28])

    def samples(self):
        channels, data = self.form[0], bytes(self.received[HEADER_BYTES:])
        frames = len(data) // (2 * channels)
        return np.frombuffer(data, "<i2", frames * channels).reshape(-1, channels) / 32768

    def hits_s(self, at_least=0):
        """When each hit begins, once there are that many."""
        rate = self.form[1]
        until(lambda: len(onsets(self.samples(), rate)) >= at_least)
        return onsets(self.samples(), rate) / rate

    def wait_for_exit(self):
        self.process.wait(10)
        if self._thread.ident:
            self._thread.join()
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.wait_for_exit()
        self.process.stdout.close()
        self.process.stderr.close()


def off_the_grid_s(hits_s):
    """The worst distance of a gap between hits from a whole number of cells, one at least."""
    gaps = np.diff(hits_s)
    return np.abs(gaps - np.maximum(np.round(gaps / CELL_S), 1) * CELL_S).max()


def processes_in(home):
    """The command lines of the other processes that have this `POSSIBLES_HOME`, by their ids."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"POSSIBLES_HOME={home}\0".encode() in (process / "environ").read_bytes():
                found[int(process.name)] = (process / "cmdline").read_text().replace("\0", " ")
    return found


def script():
    """The installed `possibles` command."""
    return str(Path(sys.executable).with_name("possibles"))


def write_pulse(path):
    kick = {"s": None, "c": [{"s": 0}]}
    path.write_text(json.dumps({"tree": {"root": kick}, "fx": {"reverb": 0, "glue": 0}}))
    return path


class Play:
    """`possibles play`, with what it says."""

    def __init__(self, score, *arguments, env=None):
        self._messages = score.with_suffix(".said")
        with self._messages.open("w") as messages:
            self.process = subprocess.Popen(
                [*POSSIBLES, "play", score, *arguments],
                env=os.environ | (env or {}),
                stdin=subprocess.DEVNULL,
                stderr=messages,
            )

    @property
    def said(self):
        return self._messages.read_text()

    def wait_for(self, text):
        """Until that is in the last thing that it said."""
        until(lambda: text in self.said.strip().rpartition("\n")[2], 60, lambda: self.said)

    def close(self):
        self.process.terminate()
        try:
            self.process.wait(5)
        finally:
            self.process.kill()
            self.process.wait()
