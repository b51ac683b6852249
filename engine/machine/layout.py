"""The records that Python and the audio callback share. Each field has one writer."""

import numpy as np

from ...dsp.layout import QUANTUM
from ..tree import SOUNDS

ADDRESS = np.uint64
NOTHING = -1  # the symbol of a cell in which an empty tree was walked
ENDLESS = -1
SILENT_BLOCK_S = 0.005


def _record(*fields: tuple[object, ...]) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


# A voice, printed: float32 samples of shape (variants, channels, frames).
TABLE = _record(
    ("samples", ADDRESS),
    ("variants", "i8"),
    ("channels", "i8"),
    ("frames", "i8"),
    ("rings_until", "i8"),  # by the machine's clock; the callback writes it
)

# A score as the machine reads it. Python writes all of it.
DECK = _record(
    ("serial", "i8"),
    ("handle", ADDRESS),  # of two words: the arena's address, and the reader's node
    ("mix", ADDRESS),
    ("tables", ADDRESS),  # of one for each sound; 0 until the deck is loaded
    ("bias", "f8"),
    ("cells_per_beat", "i8"),
    ("cells_per_bar", "i8"),
)

# What the callback reports of each cell; `rings.Cell` explains the fields.
CELL = _record(
    ("number", "i8"),
    ("frame", "i8"),
    ("due_s", "f8"),
    ("bpm", "f8"),
    ("bar", "i8"),
    ("deck", "i8"),
    ("run", "i8"),
    ("node", "i4"),
    ("slot", "i1"),
    ("symbol", "i1"),
    ("seam", "?"),
    ("muted", "?"),
    ("cells_per_beat", "i1"),
    ("cells_per_bar", "i1"),
)
CELL_RING = 4096  # a little over four minutes at the fastest tempo and grid

# What those who follow the rings need to know.
HEADER = _record(
    ("rate", "i8"),
    ("frames", "i8"),  # how many have been sounded; a stopped machine adds none
    ("cells", "i8"),
    ("run", "i8"),  # how many times Play has started the machine
    ("stop_due_s", "f8"),  # when the last stop is heard; infinite while the run lasts
    ("audible", "?"),
    ("closed", "?"),
    ("session", "S254"),
)

MACHINE = _record(
    ("entered", "i8"),  # 1 while a caller is inside. It comes first, to share the record's address
    # Written by Python.
    ("barred", "?"),  # callers get silence, so that Python may write any field
    ("playing", "?"),
    ("bpm", "f8"),
    ("cued", ADDRESS),  # the deck to take up at the next bar line
    ("homes_asked", "i8"),
    ("resets_asked", "i8"),
    ("last_cell", "i8"),  # speak this many and no more, or ENDLESS
    ("rack", ADDRESS),
    ("header", ADDRESS),
    ("cell_ring", ADDRESS),
    ("audio_rings", ADDRESS, (2,)),
    ("audio_ring_frames", "i8", (2,)),
    ("clock_function", ADDRESS),
    # Written by the callback.
    ("deck", ADDRESS),
    ("homes_done", "i8"),
    ("resets_done", "i8"),
    ("generator", "i8"),
    ("reader", "i8"),
    ("bar", "i8"),
    ("slot", "i8"),
    ("walking", "?"),
    ("frames_to_cell", "f8"),
    ("hits", "i8", (len(SOUNDS),)),
    ("clock", "i8"),  # frames made, stopped or not
    ("origin_s", "f8"),  # when frame 0 of the clock is heard
    ("dropouts", "i8"),
    ("unread", "i8"),  # frames at the end of `quantum` that no caller has had yet
    ("quantum", "f4", (2, QUANTUM)),
)

# The callback's `userdata`: one caller's right to run the machine.
TICKET = _record(
    ("machine", ADDRESS),  # 0 until it is granted, and again once it is revoked
    ("channels", "i8"),
    ("latency_s", "f8"),
    ("calls", "i8"),
    ("granted_calls", "i8"),
)
