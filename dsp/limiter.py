"""The ceiling. Sound waits one quantum, so that the gain is already down when a peak comes out.

Across a quantum the gain moves in a straight line, between two values that are each low enough
for all of it. A gain is held as its `cut`, 1 - gain, which is 0 at rest.
"""

import numpy as np

from .controls import RAMP
from .jit import stage
from .records import CEILING, QUANTUM, Block, Record

TOP = np.nextafter(np.float32(CEILING), np.float32(0))  # as a float32, 0.98 rounds upwards
NO_CUT = np.float32(1e-6)
ZERO, ONE = np.float32(0), np.float32(1)
UNLIMITED = np.float32(np.inf)


@stage
def limit(state: Record, tuning: Record, dry: bool, out: Block) -> None:
    top = UNLIMITED if dry else TOP
    coming_cut = _cut_for(out, top)
    needed = coming_cut if coming_cut > state.waiting_cut else state.waiting_cut
    state.waiting_cut = coming_cut

    before = state.cut
    if needed > 0 and needed >= before - NO_CUT:
        state.cut = needed
        state.hold_quanta = tuning.limiter_hold_quanta
    elif state.hold_quanta > 0:
        state.hold_quanta -= 1
    else:
        released = before + tuning.limiter_release * (needed - before)
        state.cut = released if released > NO_CUT else needed

    gain, change = ONE - before, before - state.cut
    for channel in range(2):
        for frame in range(QUANTUM):
            sample = state.waiting[channel, frame] * (gain + change * RAMP[frame])
            state.waiting[channel, frame] = out[channel, frame]
            sample = top if sample > top else sample  # only rounding is left to catch
            out[channel, frame] = -top if sample < -top else sample


@stage
def _cut_for(block: Block, top: np.float32) -> np.float32:
    overs = 0  # counting vectorises and a maximum does not, and most quanta have none
    for frame in range(QUANTUM):
        overs += (abs(block[0, frame]) > top) | (abs(block[1, frame]) > top)
    if overs == 0:
        return ZERO
    peak = top
    for channel in range(2):
        for frame in range(QUANTUM):
            size = abs(block[channel, frame])
            peak = size if size > peak else peak
    return ONE - top / peak
