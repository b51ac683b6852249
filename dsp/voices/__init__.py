"""The four drums, printed once into tables for the rate they will be played at."""

import numpy as np
from numpy.typing import NDArray

from . import cowbell, crash, kick, snare

_PRINTERS = {
    "kick": kick.sound,
    "snare": snare.sound,
    "cowbell": cowbell.sound,
    "crash": crash.sound,
}
VOICES = tuple(_PRINTERS)


def print_voice(name: str, rate: int) -> NDArray[np.float32]:
    """A voice's tables, shaped (variants, channels, frames). The variants differ in their noise."""
    variants = np.atleast_2d(_PRINTERS[name](rate))
    return np.ascontiguousarray(variants[:, np.newaxis], dtype=np.float32)
