"""The one record of musical time: "beat B falls at time T, at tempo R"."""

import threading

import numpy as np

from ...dsp.machine_code import fence
from .layout import TIMELINE

KEPT = 256  # the callback reads one for a moment, and it is written again only after all the others


class Timeline:
    """The score's tempo, a MIDI clock and Link all write it, and the callback derives the cells."""

    def __init__(self, machine: np.void, bpm: float) -> None:
        self._machine, self._records = machine, np.zeros(KEPT, TIMELINE)
        self._lock, self._written, self._starts = threading.Lock(), 0, 0
        self.run_free(bpm)

    def run_free(self, bpm: float) -> None:
        """With no beat to keep to, the machine counts frames from the cell that it is in."""
        self._publish(bpm, False, 0, 0, 0, False)

    def anchor(self, beat: float, time_s: float, bpm: float, start: float, is_fresh: bool) -> None:
        """Have `beat` heard at that time. Nothing sounds before the beat `start`.

        A fresh start begins on that very beat, even if it is a little late.
        """
        self._publish(bpm, True, beat, time_s, start, is_fresh)

    def _publish(
        self, bpm: float, is_anchored: bool, beat: float, time_s: float, start: float, fresh: bool
    ) -> None:
        with self._lock:
            self.bpm, self.is_anchored = bpm, is_anchored
            self._written, self._starts = (self._written + 1) % KEPT, self._starts + fresh
            self._records[self._written] = bpm, is_anchored, beat, time_s, start, self._starts
            fence()
            self._machine["timeline"] = self._records[self._written :].ctypes.data
