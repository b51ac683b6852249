"""MIDI in. A child stamps each message, and shares no GIL with the screen."""

import gc
import threading
import time
from collections import deque
from typing import Any, NamedTuple

from ..children import Child, ending, tell
from ..studio.ports import IN, LOOK_S, Port, Watch, keep_open
from .inlet import MOST_IN_BATCH, Inlet, hand_on

LEAVING_S = 0.02


class Message(NamedTuple):
    time_s: float  # when it came, by `time.perf_counter`
    data: bytes


class MidiIn(Inlet[Message]):
    WHAT, FOUND = "MIDI in", 'MIDI comes from "{}" now.'

    def _call(self, child: Child) -> None:
        child.call(keep_open, IN, self.name, _serve, hear=self._on_note)


def _serve(port: Port, client: Any) -> None:
    waiting: deque[Message] = deque(maxlen=4 * MOST_IN_BATCH)
    has_news, watch, look_s = threading.Event(), Watch(port, client), 0.0

    def on_message(event: Any, *_: object) -> None:
        # python-rtmidi pairs the bytes with a time.
        if data := bytes(event[0] if type(event) is tuple else event):
            waiting.append(Message(time.perf_counter(), data))
            has_news.set()

    gc.freeze()
    client.ignore_types(sysex=True, timing=False, active_sense=True)
    client.set_callback(on_message)
    tell(port.name)
    while not ending.is_set():
        has_news.wait(LOOK_S / 2)
        has_news.clear()
        batch = [waiting.popleft() for _ in range(len(waiting))]
        hand_on(batch, len(batch))
        if look_s < time.perf_counter():
            look_s = time.perf_counter() + LOOK_S
            if watch.has_gone():
                break
    client.cancel_callback()
    time.sleep(LEAVING_S)  # closing holds the GIL, which a callback under way still needs
