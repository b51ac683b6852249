"""A network with nothing in it but loopback, and a Link peer that runs nowhere else."""

import os
import socket
import sys
import time
from pathlib import Path

from .components import need

WITHOUT_LINK = str(Path(__file__).with_name("without_link"))
# Link joins the older of two sessions, but draws lots if their ages are within half a second,
# and enabling it can take effect half a second late. It gives no way to ask for a session's age.
ESTABLISHED_S = 1.2


def in_own_network(*arguments):
    """For `subprocess.run`: Python with those arguments, and with Link no longer hidden."""
    script = f'{need("ip", "iproute2")} link set lo up && exec "$@"'
    unshare = [need("unshare", "util-linux"), "--net", "--map-root-user"]
    paths = [p for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p != WITHOUT_LINK]
    return {
        "args": [*unshare, "sh", "-c", script, "sh", sys.executable, *map(str, arguments)],
        "env": os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        "cwd": Path(__file__).parents[2],
    }


def check_isolated():
    """Some kernels give every namespace idle tunnels, but only loopback may have an address."""
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    sixes = Path("/proc/net/if_inet6")
    names = {line.split()[-1] for line in sixes.read_text().splitlines()} if sixes.exists() else {}
    assert not routes and set(names) <= {"lo"}, socket.if_nameindex()


class Peer:
    """Another Link program, in 4/4."""

    def __init__(self, bpm):
        check_isolated()
        import link

        self.link = link.Link(bpm)
        self.link.startStopSyncEnabled = self.link.enabled = True

    @property
    def state(self):
        return self.link.captureAppSessionState()

    def set_tempo(self, bpm):
        state = self.state
        state.setTempo(bpm, self.link.clock().micros())
        self.link.commitAppSessionState(state)

    def play(self, playing):
        state = self.state
        state.setIsPlayingAndRequestBeatAtTime(playing, self.link.clock().micros(), 0, 4)
        self.link.commitAppSessionState(state)

    def beat_at(self, time_s):
        """For a time by `time.perf_counter`."""
        clock = self.link.clock()
        ahead_s = max(clock.micros() / 1e6 - time.perf_counter() for _ in range(9))
        return self.state.beatAtTime(round((time_s + ahead_s) * 1e6), 4)

    def close(self):
        self.link.enabled = False
