"""A score made ready for the machine: its live tree, its controls and its voices."""

from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...analysis.kernels import ANALYSIS_KERNELS
from ...dsp.layout import MIX
from ...dsp.machine_code import fence
from ..kit import Voice, load_voice
from ..score import Score, Settings
from ..tree import SOUNDS
from .compiling import load_kernels
from .layout import DECK, TABLE

_serials = count(1)


class Tables(NamedTuple):
    records: NDArray[np.void]
    voices: list[Voice]  # whose samples the records point at


class Deck:
    """`dry` leaves out the master chain."""

    def __init__(self, score: Score, *, dry: bool = False) -> None:
        self.tree = score.tree
        self.serial = next(_serials)
        self.tables = Tables(np.zeros(0, TABLE), [])
        self.notices: list[str] = []  # samples that could not be used, each said once
        self._mix, self._record = np.zeros(1, MIX), np.zeros(1, DECK)
        self._mix["dry"] = dry
        self._record["serial"] = self.serial
        self._record["handle"] = self.tree.handle.ctypes.data
        self._record["mix"] = self._mix.ctypes.data
        self.address: int = self._record.ctypes.data
        self.update(score.settings)

    @property
    def voices(self) -> list[Voice]:
        return self.tables.voices

    def update(self, settings: Settings) -> None:
        """Move the controls. A new sample waits for `load`."""
        self.settings = settings
        for name in ("bias", "cells_per_beat", "cells_per_bar"):
            self._record[name] = settings.get(name)
        for name in ("master", "drive", "glue", "reverb"):
            self._mix[name] = settings.get(name)
        self._mix["gain"] = [settings.strips[sound].level for sound in SOUNDS]
        self._mix["pan"] = [settings.strips[sound].pan for sound in SOUNDS]

    def load(self, rate: int) -> Tables:
        """Print the voices, which takes a while. Returns what ringing hits may still be reading."""
        samples = [self.settings.strips[sound].sample for sound in SOUNDS]
        if any(samples):
            load_kernels(ANALYSIS_KERNELS)  # which measure them
        voices = [load_voice(sound, samples[sound], rate) for sound in SOUNDS]
        records = np.array([(v.table.ctypes.data, *v.table.shape, 0) for v in voices], TABLE)
        said = {voice.trouble for voice in self.voices}
        self.notices += [v.trouble for v in voices if v.trouble and v.trouble not in said]
        replaced, self.tables = self.tables, Tables(records, voices)
        fence()
        self._record["tables"] = records.ctypes.data
        return replaced
