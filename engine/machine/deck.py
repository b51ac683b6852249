"""A score made ready for the machine: its live tree, its controls and its voices."""

from itertools import count

import numpy as np

from ...dsp.layout import MIX
from ..kit import Voice, load_voice
from ..score import Score, Settings
from ..tree import SOUNDS
from .layout import DECK, TABLE

_serials = count(1)


class Deck:
    """`dry` leaves out the master chain."""

    def __init__(self, score: Score, *, dry: bool = False) -> None:
        self.tree = score.tree
        self.serial = next(_serials)
        self.voices: list[Voice] = []
        self.notices: list[str] = []  # samples that could not be used, each said once
        self._tables: list[object] = []
        self._mix, self._record = np.zeros(1, MIX), np.zeros(1, DECK)
        self._mix["dry"] = dry
        self._record["serial"] = self.serial
        self._record["handle"] = self.tree.handle.ctypes.data
        self._record["mix"] = self._mix.ctypes.data
        self.address: int = self._record.ctypes.data
        self.update(score.settings)

    def update(self, settings: Settings) -> None:
        """Move the controls. A new sample waits for `load`."""
        self.settings = settings
        for name in ("bias", "cells_per_beat", "cells_per_bar"):
            self._record[name] = settings.get(name)
        for name in ("master", "drive", "glue", "reverb"):
            self._mix[name] = settings.get(name)
        self._mix["gain"] = [settings.strips[sound].level for sound in SOUNDS]
        self._mix["pan"] = [settings.strips[sound].pan for sound in SOUNDS]

    def load(self, rate: int) -> object:
        """Print the voices, which takes a while. Returns what ringing hits may still be reading."""
        voices = [load_voice(sound, self.settings.strips[sound].sample, rate) for sound in SOUNDS]
        tables = np.array([(v.table.ctypes.data, *v.table.shape) for v in voices], TABLE)
        said = {voice.trouble for voice in self.voices}
        self.notices += [v.trouble for v in voices if v.trouble and v.trouble not in said]
        replaced, self._tables, self.voices = self._tables, [tables, voices], voices
        for sound in SOUNDS:
            self._record["tables"][0, sound] = tables[sound:].ctypes.data
        return replaced
