"""The mix, read once a quantum and turned into ramps."""

import math

import numpy as np

from .jit import stage
from .records import CONTROLS, DRIVE, GLUE, LEFT, MASTER, QUANTUM, REVERB, RIGHT, Record

MAX_GAIN = 1.5
MAX_MASTER = 4.0
DRIVE_HARDNESS = 80

RAMP = np.arange(1, QUANTUM + 1, dtype=np.float32) / QUANTUM
"""How far through the quantum each frame is."""


@stage
def follow_strip(controls: Record, mix: Record, strip: int, quanta: int, jump: bool) -> None:
    """Take a strip one quantum along a straight line, `quanta` long, to the mix's values."""
    gain = _within(mix.gain[strip], 0.0, MAX_GAIN, controls.asked[LEFT + strip])
    pan = _within(mix.pan[strip], -1.0, 1.0, controls.asked[RIGHT + strip])
    if gain != controls.asked[LEFT + strip] or pan != controls.asked[RIGHT + strip]:
        controls.asked[LEFT + strip] = gain
        controls.asked[RIGHT + strip] = pan
        _aim(controls, LEFT + strip, gain * math.sin((1 - pan) * math.pi / 4), quanta)
        _aim(controls, RIGHT + strip, gain * math.sin((1 + pan) * math.pi / 4), quanta)
    _move(controls, LEFT + strip, jump)
    _move(controls, RIGHT + strip, jump)


@stage
def follow_chain(controls: Record, mix: Record, dry: bool, quanta: int, jump: bool) -> None:
    """Likewise the master chain."""
    # Every stage has a setting at which it passes sound untouched, and dry is just those.
    asked = (1.0, 0.0, 0.0, 0.0) if dry else _chain(controls, mix)
    for control in range(MASTER, CONTROLS):
        value = asked[control - MASTER]
        if value != controls.asked[control]:
            controls.asked[control] = value
            # Drive is a gain of up to 38 dB on quiet sound, so it moves evenly in decibels.
            target = math.log1p(DRIVE_HARDNESS * value) if control == DRIVE else value
            _aim(controls, control, target, quanta)
        _move(controls, control, jump)


@stage
def _move(controls: Record, control: int, jump: bool) -> None:
    here, target = controls.after[control], controls.target[control]
    left = controls.quanta_left[control]
    controls.before[control] = target if jump else here
    if left > 1 and not jump:
        controls.after[control] = here + (target - here) / np.float32(left)
        controls.quanta_left[control] = left - 1
    else:
        controls.after[control] = target
        controls.quanta_left[control] = 0


@stage
def _chain(controls: Record, mix: Record) -> tuple[float, float, float, float]:
    return (
        _within(mix.master, 0.0, MAX_MASTER, controls.asked[MASTER]),
        _within(mix.drive, 0.0, 1.0, controls.asked[DRIVE]),
        _within(mix.glue, 0.0, 1.0, controls.asked[GLUE]),
        _within(mix.reverb, 0.0, 1.0, controls.asked[REVERB]),
    )


@stage
def _within(value: float, low: float, high: float, last: float) -> float:
    """The value held to its range, or the last one if it is not a finite number."""
    if not math.isfinite(value):
        return last
    return low if value < low else high if value > high else value


@stage
def _aim(controls: Record, control: int, target: float, quanta: int) -> None:
    controls.target[control] = target if target > 1e-9 else 0.0  # no denormal gains
    controls.quanta_left[control] = quanta
