"""The records that Python and the audio callback share. Each field has one writer."""

import numpy as np

from ...dsp.layout import MIX, QUANTUM, SOUND, STRIPS, record
from ..tree import SOUNDS

ADDRESS = np.uint64
LAYER_STRIPS = len(SOUNDS)
SEATS = STRIPS // LAYER_STRIPS  # each is a layer's reader and generator, and its strips in the rack
NOTHING = -1  # in place of a symbol, a voice or a note
ENDLESS = -1
SILENT_BLOCK_S = 0.005

# A voice, printed: float32 samples of shape (variants, channels, frames).
TABLE = record(
    samples=ADDRESS,
    variants="i8",
    channels="i8",
    frames="i8",
    rate="i8",
    rings_until="i8",  # by the machine's clock; the callback writes it
)

_STRIP = record(
    table=ADDRESS,  # 0 until it is loaded
    chokes="i8",  # a bit for each voice
    gain="f4",  # of each hit
    voice="i1",  # its place in the table of voices
    velocity="i1",
    note="i1",
    muted="?",
)

_LAYER = record(
    tree="i8",
    handle=ADDRESS,  # the tree's
    seat="i8",
    bias="f8",
    muted="?",
    strips=(_STRIP, LAYER_STRIPS),
)

# A score as the machine reads it. Python writes all of it, before the callback can see it.
PLAN = record(
    deck="i8",
    cells_per_beat="i8",
    cells_per_bar="i8",
    layer_count="i8",
    stays=("i8", SEATS),  # by seat; 0 for an empty one
    mix=MIX,
    layers=(_LAYER, SEATS),  # in the score's order
)
DECK = record(plan=ADDRESS)

# Musical time; `timeline.Timeline` explains the fields.
TIMELINE = record(
    bpm="f8",
    is_anchored="?",
    beat="f8",
    time_s="f8",
    start="f8",
    starts="i8",
)

# What the callback reports of each cell; `rings.Said` and `rings.Cell` explain the fields.
_SAID = record(
    tree="i8",
    node="i4",
    symbol="i1",
    seam="?",
    muted="?",
    voice="i1",
    velocity="i1",
    note="i1",
)
CELL = record(
    number="i8",
    frame="i8",
    due_s="f8",
    bpm="f8",
    bar="i8",
    deck="i8",
    run="i8",
    slot="i1",
    cells_per_beat="i1",
    cells_per_bar="i1",
    layer_count="i1",
    layers=(_SAID, SEATS),
)
CELL_RING = 4096  # a little over four minutes at the fastest tempo and grid

# What those who follow the rings need to know.
HEADER = record(
    rate="i8",
    frames="i8",  # how many have been sounded; a stopped machine adds none
    cells="i8",
    run="i8",  # how many times Play, or a master's jump, has started the machine
    stop_due_s="f8",  # when the last stop is heard; infinite while the run lasts
    audible="?",
    closed="?",
    session="S254",
)

_SEAT = record(
    stay="i8",
    generator="i8",
    reader="i8",
    is_waiting="?",  # to come in in step
    is_moved="?",  # a master has set the count
    hits=("i8", LAYER_STRIPS),
)

MACHINE = record(
    entered="i8",  # 1 while a caller is inside. It comes first, to share the record's address
    # Written by Python.
    barred="?",  # callers get silence, so that Python may write any field
    playing="?",
    timeline=ADDRESS,
    cued=ADDRESS,  # the deck to take up at the next bar line
    homes_asked="i8",
    resets_asked="i8",
    last_cell="i8",  # speak this many and no more, or ENDLESS
    rack=ADDRESS,
    rack_function=ADDRESS,
    header=ADDRESS,
    cell_ring=ADDRESS,
    audio_rings=(ADDRESS, 2),
    audio_ring_frames=("i8", 2),
    clock_function=ADDRESS,
    # Written by the callback.
    deck=ADDRESS,
    homes_done="i8",
    resets_done="i8",
    starts_done="i8",
    seats=(_SEAT, SEATS),
    count="i8",  # cells since all went home or the grid changed; phrases keep to it
    cells_per_beat="i8",
    cells_per_bar="i8",
    bar="i8",
    slot="i8",
    walking="?",
    frames_to_cell="f8",
    spoken_at="f8",  # the clock at the last cell since Play
    sound=SOUND,  # the one being struck
    clock="i8",  # frames made, stopped or not
    origin_s="f8",  # when frame 0 of the clock is heard
    dropouts="i8",
    unread="i8",  # frames at the end of `quantum` that no caller has had yet
    quantum=("f4", (2, QUANTUM)),
)

# The callback's `userdata`: one caller's right to run the machine.
TICKET = record(
    machine=ADDRESS,  # 0 until it is granted, and again once it is revoked
    channels="i8",
    latency_s="f8",
    buffer_frames="i8",  # a device's latency; any other caller has no buffer
    frames="i8",  # that have been asked for
    dry_frame="i8",  # at which the buffer was last empty
    granted_calls="i8",
)
