"""Drives the rack as the audio callback does, and hands back what it played."""

from pathlib import Path

import numpy as np

from possibles import dsp
from possibles.dsp.layout import MIX, QUANTUM, RACK, SOUND, STRIPS, new_rack
from possibles.dsp.machine_code import Family
from possibles.dsp.rack import choke, render, strike
from support.signals import RATE

NEUTRAL = {"gain": 1, "pan": 0, "master": 1, "drive": 0, "glue": 0, "reverb": 0, "dry": 0}
DEFAULT = NEUTRAL | {"master": 0.9, "glue": 0.65, "reverb": 0.15}
CRASH = 3  # the strip that chokes itself here
FAMILY = Family(__name__, [*Path(dsp.__file__).parent.glob("*.py"), Path(__file__)])


@FAMILY.kernel((RACK, 1), (MIX, 1), (SOUND, 1), (np.int64, 2), int, (np.float32, 3), (np.bool_, 1))
def run(racks, mixes, sounds, hits, sounding, out, audible):
    """Fill `out`, shaped (quanta, 2, QUANTUM), and say which quanta were audible."""
    hit = 0
    for quantum in range(len(out)):
        while hit < len(hits) and hits[hit, 0] < (quantum + 1) * QUANTUM:
            offset = hits[hit, 0] % QUANTUM
            sound = sounds[0]
            sound.address, sound.channels, sound.frames = hits[hit, 2], hits[hit, 3], hits[hit, 4]
            choke(racks[0], hits[hit, 1], hits[hit, 1] == CRASH, offset)
            strike(racks[0], hits[hit, 1], sound, offset)
            hit += 1
        audible[quantum] = render(racks[0], mixes[0], sounding != 0, out[quantum])


class Rig:
    """A rack and its mix, neutral unless told otherwise."""

    def __init__(self, rate=RATE, **settings):
        self.rate = rate
        self.racks = new_rack(rate)
        self.mixes = np.zeros(1, MIX)
        self.sounds = np.array([(0, 0, 0, 1, 1)], SOUND)
        self.tables = []  # the rack reads them in place
        self.set(**NEUTRAL | settings)

    def set(self, **settings):
        for name, value in settings.items():
            self.mixes[name] = np.resize(value, STRIPS) if name in ("gain", "pan") else value
        return self

    def rows(self, hits):
        rows = []
        for frame, voice, table in hits:
            table = np.ascontiguousarray(np.atleast_2d(table), np.float32)
            self.tables.append(table)
            rows.append((frame, voice, table.ctypes.data, *table.shape))
        return np.array(rows, np.int64).reshape(-1, 5)

    def play(self, seconds, hits=(), sounding=True):
        """Whole quanta, shaped (2, frames). `hits` are (frame, voice, table), in order."""
        out = np.full((round(seconds * self.rate / QUANTUM), 2, QUANTUM), np.nan, np.float32)
        audible = np.zeros(len(out), bool)
        run(self.racks, self.mixes, self.sounds, self.rows(hits), sounding, out, audible)
        self.audible_quanta = audible.sum()
        return out.transpose(1, 0, 2).reshape(2, -1).astype(np.float64)
