"""The room: three banks of delays that diffuse the sound, into a feedback delay network.

A bank is eight lines and a Hadamard mix. The loop's lines are all longer than a quantum, so no
frame waits for its neighbour and every loop here vectorises.
"""

import numpy as np

from .controls import RAMP
from .jit import copy_into, stage, wipe
from .records import QUANTUM, REVERB, ROOM_BANKS, ROOM_LINES, ROOM_SPILL, Block, Record

FAINTEST = np.float32(1e-15)  # the tail is cut here, long before it turns denormal
ZERO = np.float32(0)


@stage
def room(state: Record, tuning: Record, controls: Record, out: Block) -> None:
    """Add the room to `out`. The control is a send, so a tail rings on when it is closed."""
    send = controls.before[REVERB] * tuning.room_level
    change = controls.after[REVERB] * tuning.room_level - send
    if send > 0 or change > 0:
        state.quanta_left = tuning.room_tail_quanta
    elif state.quanta_left > 1:
        state.quanta_left -= 1
    else:
        if state.quanta_left:
            wipe(state)
        return

    for line in range(ROOM_LINES):
        for frame in range(QUANTUM):
            state.flow[line, frame] = out[line % 2, frame] * (send + change * RAMP[frame])
    for bank in range(ROOM_BANKS):
        if bank == ROOM_BANKS - 1:
            _join(state, out)
        _delay(state, tuning, tuning.room_banks[bank])
        _mix(state)
    copy_into(state.echo, 0, state.flow)
    state.cursor = (state.cursor + QUANTUM) & tuning.room_mask


@stage
def _join(state: Record, out: Block) -> None:
    """Add the loop's echoes to the new sound, and let `out` hear them."""
    for line in range(ROOM_LINES):
        for frame in range(QUANTUM):
            sample = state.flow[line, frame] + state.echo[line, frame]
            state.flow[line, frame] = sample if abs(sample) > FAINTEST else ZERO
    # In these two differences each line's own last echo cancels. One line alone would flutter.
    for frame in range(QUANTUM):
        out[0, frame] += state.flow[0, frame] - state.flow[3, frame]
        out[1, frame] += state.flow[4, frame] - state.flow[7, frame]


@stage
def _delay(state: Record, tuning: Record, bank: Record) -> None:
    """Write the flow into a bank's lines, and replace it with what comes out of them."""
    cursor, mask = np.int64(state.cursor), np.int64(tuning.room_mask)
    gap = np.int64(tuning.room_tap_gap)
    for line in range(ROOM_LINES):
        at = (cursor + np.int64(bank.write_at[line])) & mask
        copy_into(state.ring, at, state.flow[line])
        if at < ROOM_SPILL:
            copy_into(state.ring, mask + 1 + at, state.flow[line])
    for line in range(ROOM_LINES):
        at = (cursor + np.int64(bank.read_at[line])) & mask
        older, newer = bank.older[line], bank.newer[line]
        for frame in range(QUANTUM):
            state.flow[line, frame] = (
                older * state.ring[at + frame] + newer * state.ring[at + gap + frame]
            )


@stage
def _mix(state: Record) -> None:
    """The fast Hadamard transform across the eight lines."""
    flow = state.flow
    for frame in range(QUANTUM):
        a, b = flow[0, frame] + flow[1, frame], flow[0, frame] - flow[1, frame]
        c, d = flow[2, frame] + flow[3, frame], flow[2, frame] - flow[3, frame]
        e, f = flow[4, frame] + flow[5, frame], flow[4, frame] - flow[5, frame]
        g, h = flow[6, frame] + flow[7, frame], flow[6, frame] - flow[7, frame]
        a, b, c, d = a + c, b + d, a - c, b - d
        e, f, g, h = e + g, f + h, e - g, f - h
        flow[0, frame], flow[1, frame], flow[2, frame], flow[3, frame] = a + e, b + f, c + g, d + h
        flow[4, frame], flow[5, frame], flow[6, frame], flow[7, frame] = a - e, b - f, c - g, d - h
