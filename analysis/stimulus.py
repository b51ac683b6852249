"""What a signal is a recording of: its tag, and where its notes lie."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.floating[Any]]
"""Audio with full scale at 1: shape (channels, frames), or (frames,) for mono."""


@dataclass(frozen=True)
class Stimulus:
    """Spans are ranges of frames. An empty span is a role that the signal does not have."""

    tag: str
    """Names the stimulus, without the colon. Values with different tags are never compared."""
    held: range
    """Where steadiness and motion are measured."""
    attack: range
    """From the first onset to the second."""
    high: range = range(0)
    """A note at least half an octave above the held one."""
    chord: range = range(0)
    """Several notes at once."""
    voices: int = 1
    """How many voices may sound together, which raises the gate's peak ceiling."""
