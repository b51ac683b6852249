"""What a caller of the rack needs in order to set one up."""

from .records import CEILING, DELAY_FRAMES, MIX, QUANTUM, RACK, SOUND, STRIPS, record
from .tuning import MAX_RATE, MIN_RATE, new_rack

__all__ = [
    "CEILING",
    "DELAY_FRAMES",
    "MAX_RATE",
    "MIN_RATE",
    "MIX",
    "QUANTUM",
    "RACK",
    "SOUND",
    "STRIPS",
    "new_rack",
    "record",
]
