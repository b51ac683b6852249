"""The compressor: feed-forward, on the louder channel's peaks, smoothed in decibels.

The layout follows Giannoulis, Massberg and Reiss, "Digital Dynamic Range Compressor Design" (2012).
"""

import math

import numpy as np

from .jit import stage
from .records import GLUE, GLUE_STEP, QUANTUM, Block, Record

FULL_THRESHOLD_DB = -30
FULL_RATIO = 4
KNEE_DB = 12
MAKE_UP_SHARE = 0.6  # of the reduction at 0 dBFS
NO_REDUCTION_DB = 1e-6
BELOW_ANY_KNEE = 10 ** ((FULL_THRESHOLD_DB - KNEE_DB / 2) / 20)
DB_PER_NEPER = 20 / math.log(10)
STEPS = QUANTUM // GLUE_STEP
STEP_RAMP = np.arange(1, GLUE_STEP + 1, dtype=np.float32) / GLUE_STEP


@stage
def glue(state: Record, tuning: Record, controls: Record, jump: bool, out: Block) -> None:
    for frame in range(QUANTUM):
        left, right = abs(out[0, frame]), abs(out[1, frame])
        state.level[frame] = left if left > right else right

    before, after = controls.before[GLUE], controls.after[GLUE]
    for step in range(STEPS):
        first = step * GLUE_STEP
        peak = state.level[first]
        for frame in range(1, GLUE_STEP):
            level = state.level[first + frame]
            peak = level if level > peak else peak

        amount = before + (after - before) * (step + 1) / STEPS
        make_up_db = MAKE_UP_SHARE * _reduction_db(0.0, amount)
        wanted_db = 0.0
        if peak > BELOW_ANY_KNEE:
            wanted_db = _reduction_db(DB_PER_NEPER * math.log(peak), amount)
        speed = tuning.glue_attack if wanted_db > state.reduction_db else tuning.glue_release
        reduction_db = state.reduction_db + speed * (wanted_db - state.reduction_db)
        state.reduction_db = reduction_db if reduction_db > NO_REDUCTION_DB else 0.0

        reached = np.float32(math.exp(np.float32((make_up_db - state.reduction_db) / DB_PER_NEPER)))
        gain = reached if jump and step == 0 else state.gain
        state.gain = reached
        for frame in range(GLUE_STEP):
            state.level[first + frame] = gain + (reached - gain) * STEP_RAMP[frame]

    for channel in range(2):
        for frame in range(QUANTUM):
            out[channel, frame] *= state.level[frame]


@stage
def _reduction_db(level_db: float, amount: float) -> float:
    """How far a steady level is turned down."""
    over_db = level_db - FULL_THRESHOLD_DB * amount
    slope = 1 - 1 / (1 + (FULL_RATIO - 1) * amount)
    if over_db >= KNEE_DB / 2:
        return slope * over_db
    into_knee_db = over_db + KNEE_DB / 2
    return slope * into_knee_db * into_knee_db / (2 * KNEE_DB) if into_knee_db > 0 else 0.0
