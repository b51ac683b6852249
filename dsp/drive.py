"""Master gain, then the waveshaper (1 + k)x / (1 + k|x|).

Only what the curve adds to the sound is oversampled and filtered. The clean sound is just delayed
to meet it, so drive fades in from nothing, and at 0 leaves every sample as it was.
"""

import math

import numpy as np

from .controls import RAMP
from .jit import copy_into, stage
from .records import (
    DRIVE,
    DRIVE_DELAY_FRAMES,
    DRIVE_TAPS,
    MASTER,
    OVERSAMPLING,
    QUANTUM,
    Block,
    Record,
)

ZERO, ONE = np.float32(0), np.float32(1)
PHASE_SHARE = np.float32(1 / OVERSAMPLING)


@stage
def drive(state: Record, tuning: Record, controls: Record, out: Block) -> None:
    gain = controls.before[MASTER]
    change = controls.after[MASTER] - gain
    for channel in range(2):
        for frame in range(DRIVE_DELAY_FRAMES):
            state.clean[channel, frame] = state.clean[channel, QUANTUM + frame]
        for frame in range(QUANTUM):
            gained = out[channel, frame] * (gain + change * RAMP[frame])
            state.clean[channel, DRIVE_DELAY_FRAMES + frame] = gained
        copy_into(out, channel * QUANTUM, state.clean[channel, :QUANTUM])

    driven = controls.before[DRIVE] > 0 or controls.after[DRIVE] > 0
    if driven or state.driven:  # one quantum more empties the filter
        k = np.float32(math.expm1(controls.before[DRIVE]))
        k_change = np.float32(math.expm1(controls.after[DRIVE])) - k
        for channel in range(2):
            for phase in range(OVERSAMPLING):
                clean, added = state.clean[channel], state.added[channel, phase]
                _shape(clean, added, tuning.drive_taps[phase], k, k_change, out[channel])
    state.driven = driven


@stage
def _shape(
    clean: Block, added: Block, taps: Block, k_before: np.float32, k_change: np.float32, out: Block
) -> None:
    """Interpolate one point between each two frames, bend it, and filter the difference back."""
    for frame in range(DRIVE_DELAY_FRAMES):
        added[frame] = added[QUANTUM + frame]
    for frame in range(QUANTUM):
        x = ZERO
        for tap in range(DRIVE_TAPS):
            x += taps[tap] * clean[frame + tap]
        k = k_before + k_change * RAMP[frame]
        added[DRIVE_DELAY_FRAMES + frame] = k * x * (ONE - abs(x)) / (ONE + k * abs(x))
    for frame in range(QUANTUM):
        total = ZERO
        for tap in range(DRIVE_TAPS):
            total += taps[DRIVE_TAPS - 1 - tap] * added[frame + tap]
        out[frame] += total * PHASE_SHARE
