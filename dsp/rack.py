"""The whole signal path, a quantum at a time: strips, gain, drive, glue, room, limiter.

These are stages for a kernel to call, on a record from `new_rack`. Tables and
controls are the only ways in, and each is made finite and bounded there, so no state holds a NaN.
"""

import numpy as np

from .controls import follow_chain
from .drive import drive
from .glue import glue
from .jit import inlined, wipe
from .limiter import limit
from .records import QUANTUM, Block, Record
from .room import room
from .strips import choke, let_go, play_strips, strike

__all__ = ["choke", "let_go", "render", "strike"]


@inlined
def render(rack: Record, mix: Record, sounding: bool, out: Block) -> bool:
    """Fill `out`, shaped (2, QUANTUM). False means that the rack has stopped and `out` is zeros."""
    state, tuning = rack.state, rack.tuning
    for channel in range(2):
        for frame in range(QUANTUM):
            out[channel, frame] = 0
    if state.faded_frames >= tuning.stop_frames or not (sounding or state.running):
        if state.running or state.used:
            wipe(state)
        return False

    jump = not state.running
    state.running = True
    dry = mix.dry != 0
    follow_chain(state.controls, mix, dry, tuning.move_quanta, jump)
    play_strips(state, mix, tuning.move_quanta, out)
    drive(state.drive, tuning, state.controls, out)
    glue(state.glue, tuning, state.controls, jump, out)
    room(state.room, tuning, state.controls, out)
    limit(state.limiter, tuning, dry, out)

    if state.faded_frames or not sounding:
        for frame in range(QUANTUM):
            left = max(0, tuning.stop_frames - state.faded_frames - frame)
            fade = np.float32(left / tuning.stop_frames)
            out[0, frame] *= fade
            out[1, frame] *= fade
        state.faded_frames += QUANTUM
    return True
