"""The process that sends MIDI. It follows the cell ring, and shares no GIL with the screen.

It reads `Orders` and writes `News`, as a line of JSON each. It ends when its input does, so however
the instrument dies, the gear is stopped. It also ends when its port goes: after a JACK server's
death only a new process can reach the next one.
"""

import faulthandler
import gc
import math
import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import Any

import orjson

from ..machine import Rings
from ..outputs.tap import follow
from ..system import library_messages_to, on_termination, promptly
from .midi_out import RETRY_S, News, log_path
from .ports import NoExtraError, Port, PortError, connected, open_port
from .schedule import Orders, Schedule

POLL_S = 0.002  # well inside the time by which a cell is reported ahead
LOOK_S = 0.5
GAP_S = 0.005  # a look at the port waits for this much free time
CARRY_S = 0.1  # JACK makes a connection, and carries a message, only in its next period
HUNG_S = 5.0
JACK = "jack"


class Sender:
    def __init__(self, rings: Rings) -> None:
        self._rings = rings
        self._orders = Orders(**orjson.loads(sys.stdin.buffer.readline()))
        self._ordered, self._ended = threading.Event(), threading.Event()
        self._complaints = 0
        on_termination(self._ended.set)
        threading.Thread(target=self._listen, daemon=True).start()

    def run(self, wish: str) -> None:
        while not self._ended.is_set():
            _watchdog()
            try:
                with connected() as clients:
                    port = open_port(clients, wish)
                    with promptly():
                        self._serve(port, clients[port.system])
                return
            except PortError as error:
                final = isinstance(error, NoExtraError)
                _tell(News(problem=str(error), final=final))
                if final:
                    return
                self._ended.wait(RETRY_S)

    def _serve(self, port: Port, client: Any) -> None:
        self._complaints = os.fstat(2).st_size
        gc.freeze()
        time.sleep(CARRY_S)
        schedule, header = Schedule(client.send_message, self._orders), self._rings.header
        number, look_s = int(header["cells"]), 0.0
        _tell(News(port.name))
        while not self._ended.is_set():
            schedule.send_due(time.perf_counter())
            schedule.orders = self._orders
            # Read in this order, a stop is never taken for a later run's.
            run, stopped = int(header["run"]), math.isfinite(header["stop_due_s"])
            for cell in self._rings.cells_after(number):
                schedule.add(cell, time.perf_counter())
                number = cell.number
            if stopped:
                schedule.end_run(run)
            if look_s < (now_s := time.perf_counter()) < schedule.next_s - GAP_S:
                look_s = now_s + LOOK_S
                _watchdog()
                if not self._is_there(port, client):
                    _tell(News(problem="its port has gone"))
                    return
            if stopped and not self._orders.playing and schedule.next_s == math.inf:
                self._ordered.wait(LOOK_S)
                self._ordered.clear()
            else:
                time.sleep(min(max(schedule.next_s - time.perf_counter(), 0), POLL_S))
        schedule.halt()
        time.sleep(CARRY_S)

    def _is_there(self, port: Port, client: Any) -> bool:
        """A dead JACK server's ports stay listed. All that shows is a complaint in the log."""
        before, self._complaints = self._complaints, os.fstat(2).st_size
        if self._complaints != before and port.system == JACK and not _jack_answers():
            _tell(News(problem="its server has gone"))
            os._exit(0)  # closing a dead server's client can hang or crash
        return not port.listed_as or port.listed_as in client.get_ports()

    def _listen(self) -> None:
        for line in sys.stdin.buffer:
            self._orders = Orders(**orjson.loads(line))
            self._ordered.set()
        self._ended.set()
        self._ordered.set()


def _jack_answers() -> bool:
    with suppress(PortError), connected() as clients:
        return JACK in clients
    return False


def _tell(news: News) -> None:
    with suppress(OSError):
        os.write(1, orjson.dumps(news) + b"\n")


def _watchdog() -> None:
    """Die unless called again soon: under a frozen JACK server, RtMidi spins with the GIL held."""
    faulthandler.dump_traceback_later(HUNG_S, exit=True, file=2)


if __name__ == "__main__":
    with library_messages_to(log_path()):
        try:
            Sender(follow(sys.argv[1])).run(sys.argv[2])
        except Exception:
            os.write(2, traceback.format_exc().encode())
        os._exit(0)  # the thread that reads the orders would hold up an ordinary exit
