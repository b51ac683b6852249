"""The child that sends MIDI. It follows the cell ring, and shares no GIL with the screen.

However the instrument dies, the gear is stopped.
"""

import gc
import math
import time
from contextlib import suppress
from queue import Empty
from typing import Any

from ...dsp.machine_code import fence
from ..children import ending, inbox, tell
from ..machine import Rings
from ..outputs.tap import follow
from .ports import LOOK_S, OUT, Port, Watch, keep_open
from .schedule import MidiSettings, Schedule

POLL_S = 0.002  # well inside the time by which a cell is reported ahead
GAP_S = 0.005  # a look at the port waits for this much free time
CARRY_S = 0.1  # JACK makes a connection, and carries a message, only in its next period


def send(tap: str, name: str, settings: MidiSettings) -> None:
    """Tells the name of the port once it is open, and until then each reason why it is not."""
    keep_open(OUT, name, lambda port, client: _serve(follow(tap), port, client, settings))


def _serve(rings: Rings, port: Port, client: Any, settings: MidiSettings) -> None:
    gc.freeze()
    time.sleep(CARRY_S)
    schedule, header = Schedule(client.send_message, settings), rings.header
    number, look_s, watch = int(header["cells"]), 0.0, Watch(port, client)
    tell(port.name)
    while not ending.is_set():
        schedule.send_due(time.perf_counter())
        run = int(header["run"])
        fence()  # read in this order, a stop is never taken for a later run's
        stopped = math.isfinite(header["stop_due_s"])
        for cell in rings.cells_after(number):
            schedule.add(cell, time.perf_counter())
            number = cell.number
        if stopped:
            schedule.end_run(run)
        if look_s < (now_s := time.perf_counter()) < schedule.next_s - GAP_S:
            look_s = now_s + LOOK_S
            if watch.has_gone():
                return
        is_idle = stopped and not schedule.settings.playing and schedule.next_s == math.inf
        if not is_idle:
            time.sleep(min(max(schedule.next_s - time.perf_counter(), 0), POLL_S))
        with suppress(Empty):
            schedule.settings = inbox.get(is_idle, LOOK_S) or schedule.settings
    schedule.halt()
    time.sleep(CARRY_S)
