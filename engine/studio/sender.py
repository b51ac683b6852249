"""The child that sends MIDI. It follows the cell ring, and shares no GIL with the screen.

However the instrument dies, the gear is stopped. It also ends when its port goes: after a JACK
server's death only a new process can reach the next one.
"""

import gc
import math
import os
import time
from contextlib import suppress
from queue import Empty
from typing import Any

from ..children import ending, inbox, tell, watchdog
from ..machine import Rings
from ..outputs.tap import follow
from ..system import real_time_priority
from .ports import HUNG_S, NoExtraError, Port, PortError, connected, open_port
from .schedule import MidiSettings, Schedule

RETRY_S = 1.0
POLL_S = 0.002  # well inside the time by which a cell is reported ahead
LOOK_S = 0.5
GAP_S = 0.005  # a look at the port waits for this much free time
CARRY_S = 0.1  # JACK makes a connection, and carries a message, only in its next period
JACK = "jack"


def send(tap: str, name: str, settings: MidiSettings) -> None:
    """Tells the name of the port once it is open, and until then each reason why it is not."""
    while not ending.is_set():
        watchdog(HUNG_S)
        try:
            with connected() as clients, real_time_priority():
                port = open_port(clients, name)
                return _serve(follow(tap), port, clients[port.system], settings)
        except NoExtraError:
            raise
        except PortError as error:
            tell(error)
            ending.wait(RETRY_S)
    return None


def _serve(rings: Rings, port: Port, client: Any, settings: MidiSettings) -> None:
    gc.freeze()
    time.sleep(CARRY_S)
    schedule, header = Schedule(client.send_message, settings), rings.header
    number, look_s, log_bytes = int(header["cells"]), 0.0, os.fstat(2).st_size
    tell(port.name)
    while not ending.is_set():
        schedule.send_due(time.perf_counter())
        # Read in this order, a stop is never taken for a later run's.
        run, stopped = int(header["run"]), math.isfinite(header["stop_due_s"])
        for cell in rings.cells_after(number):
            schedule.add(cell, time.perf_counter())
            number = cell.number
        if stopped:
            schedule.end_run(run)
        if look_s < (now_s := time.perf_counter()) < schedule.next_s - GAP_S:
            look_s = now_s + LOOK_S
            watchdog(HUNG_S)
            # A dead JACK server's ports stay listed. All that shows is a complaint in the log.
            if port.system == JACK and log_bytes != os.fstat(2).st_size and not _jack_answers():
                os._exit(0)  # closing a dead server's client can hang or crash
            log_bytes = os.fstat(2).st_size
            if port.listed_as and port.listed_as not in client.get_ports():
                return tell(PortError("its port has gone"))
        is_idle = stopped and not schedule.settings.playing and schedule.next_s == math.inf
        if not is_idle:
            time.sleep(min(max(schedule.next_s - time.perf_counter(), 0), POLL_S))
        with suppress(Empty):
            schedule.settings = inbox.get(is_idle, LOOK_S) or schedule.settings
    schedule.halt()
    return time.sleep(CARRY_S)


def _jack_answers() -> bool:
    with suppress(PortError), connected() as clients:
        return JACK in clients
    return False
