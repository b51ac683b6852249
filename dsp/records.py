"""The records that the rack works on."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Record: TypeAlias = Any  # one element of a structured array, as a kernel sees it
Block: TypeAlias = NDArray[np.float32]  # (channels, QUANTUM)

QUANTUM = 64
CEILING = 0.98

STRIPS = 16
SLOTS = 32  # a strip's hits, with those that are fading out

OVERSAMPLING = 8
DRIVE_TAPS = 16  # of each oversampled phase
DRIVE_DELAY_FRAMES = DRIVE_TAPS - 1
DELAY_FRAMES = DRIVE_DELAY_FRAMES + QUANTUM  # the limiter looks one quantum ahead

GLUE_STEP = 16  # frames between two readings of the level

ROOM_BANKS = 4
ROOM_LINES = 8
ROOM_FRAMES = 1 << 17  # all the lines together, at the fastest rate
ROOM_SPILL = 2 * QUANTUM  # a copy of the ring's start after its end, so that no read wraps

# The smoothed controls. LEFT and RIGHT each begin a run of one gain a strip.
LEFT, RIGHT = 0, STRIPS
MASTER, DRIVE, GLUE, REVERB = range(2 * STRIPS, 2 * STRIPS + 4)
CONTROLS = REVERB + 1


def record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


MIX = record(
    gain=("f4", STRIPS),  # 0 to 1.5
    pan=("f4", STRIPS),  # -1 (left) to 1
    master="f4",
    drive="f4",
    glue="f4",
    reverb="f4",
    dry="u1",  # the strips alone, with the chain's delay
    layered="u1",
)

# What a strip is struck with.
SOUND = record(
    address="i8",  # of a planar float32 table
    channels="i8",
    frames="i8",
    voice="i8",  # one bit, by which it can be choked
    gain="f4",
)

_BANK = record(
    write_at=("u4", ROOM_LINES),
    read_at=("u4", ROOM_LINES),
    older=("f4", ROOM_LINES),  # the gains of a line's two taps
    newer=("f4", ROOM_LINES),
)

_TUNING = record(
    steal_frames="i8",
    crowd_frames="i8",
    stop_frames="i8",
    move_quanta="i8",
    drive_taps=("f4", (OVERSAMPLING, DRIVE_TAPS)),
    glue_attack="f4",
    glue_release="f4",
    limiter_hold_quanta="i8",
    limiter_release="f4",
    room_banks=(_BANK, ROOM_BANKS),
    room_mask="u4",
    room_tap_gap="u4",
    room_level="f4",
    room_tail_quanta="i8",
)

_HIT = record(
    addresses=("i8", 2),  # left and right
    position="i8",  # the table's frame at the start of the next quantum
    end="i8",
    voice="i8",
    gains=("f4", 2),
    fade_step="f4",
    is_loose="?",  # it no longer goes through the fader
)

_STRIP = record(oldest="i8", struck="i8", is_followed="?", hits=(_HIT, SLOTS))

_CONTROLS = record(
    asked=("f4", CONTROLS),  # the mix as last read
    target=("f4", CONTROLS),
    before=("f4", CONTROLS),  # at the start of this quantum
    after=("f4", CONTROLS),  # at its end
    quanta_left=("i8", CONTROLS),
)

_DRIVE = record(
    clean=("f4", (2, DRIVE_DELAY_FRAMES + QUANTUM)),
    added=("f4", (2, OVERSAMPLING, DRIVE_DELAY_FRAMES + QUANTUM)),
    driven="?",
)

_GLUE = record(level=("f4", QUANTUM), reduction_db="f4", gain="f4")

_ROOM = record(
    ring=("f4", ROOM_FRAMES + ROOM_SPILL),
    flow=("f4", (ROOM_LINES, QUANTUM)),
    echo=("f4", (ROOM_LINES, QUANTUM)),
    cursor="u4",
    quanta_left="i8",
)

_LIMITER = record(waiting=("f4", (2, QUANTUM)), waiting_cut="f4", cut="f4", hold_quanta="i8")

# All zeros is the state at rest, so that a stop clears it in one sweep.
_STATE = record(
    strips=(_STRIP, STRIPS),
    controls=_CONTROLS,
    drive=_DRIVE,
    glue=_GLUE,
    room=_ROOM,
    limiter=_LIMITER,
    faded_frames="i8",
    running="?",
    used="?",
)

RACK = record(tuning=_TUNING, state=_STATE)
