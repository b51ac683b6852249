"""A voice, vetted and printed for one sample rate."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ... import PossiblesError
from ...dsp.voices import print_voice
from ..tree import SOUNDS, Symbol

LONGEST_S = 10.0  # no table rings for longer


@dataclass(frozen=True)
class Voice:
    table: NDArray[np.float32]  # (variants, channels, frames), C-contiguous
    trouble: str | None = None  # why this is the built-in voice and not the sample asked for


def load_voice(sound: Symbol, sample: Path | None, rate: int) -> Voice:
    return built_in(sound, rate)


@lru_cache(maxsize=2 * len(SOUNDS))
def built_in(sound: Symbol, rate: int) -> Voice:
    from ...analysis.phrase import vet_voice

    table = print_voice(sound.word, rate)
    if (verdict := vet_voice(table[0], rate)).quarantine:
        raise PossiblesError(f"the built-in {sound.word} fails at {rate} Hz: {verdict.detail}")
    return Voice(table)
