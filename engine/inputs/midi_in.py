"""MIDI in. A child stamps each message, and shares no GIL with the screen.

It polls: with a callback, JACK's own thread would wait for the GIL, and every client with it.
"""

import gc
import time
from typing import Any, NamedTuple

from ..children import Child, ending, tell
from ..studio.ports import IN, LOOK_S, Port, Watch, keep_open
from .inlet import MOST_IN_BATCH, Inlet, hand_on

POLL_S = 0.001


class Message(NamedTuple):
    time_s: float  # when it came, by `time.perf_counter`
    data: bytes


class MidiIn(Inlet[Message]):
    WHAT, FOUND, LOG = "MIDI in", 'MIDI comes from "{}" now.', "midi-in"

    def _call(self, child: Child) -> None:
        child.call(keep_open, IN, self.name, _serve, hear=self._on_note)


def _serve(port: Port, client: Any) -> None:
    gc.freeze()
    client.ignore_types(sysex=True, timing=False, active_sense=True)
    watch, look_s, stamp_s, empty_s = Watch(port, client), 0.0, 0.0, time.perf_counter()
    tell(port.name)
    while not ending.is_set():
        batch: list[Message] = []
        while len(batch) < MOST_IN_BATCH:
            now_s = time.perf_counter()
            if not (event := client.get_message()):
                empty_s = now_s
                break
            # RtMidi's gaps are exact even if we were held up. Our looks keep them from drifting.
            data, gap_s = event
            stamp_s = min(max(stamp_s + gap_s, empty_s), time.perf_counter())
            batch.append(Message(stamp_s, bytes(data)))
        hand_on(batch, len(batch), POLL_S)
        if look_s < now_s:
            look_s = now_s + LOOK_S
            if watch.has_gone():
                return
