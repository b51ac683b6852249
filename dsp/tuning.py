"""The rack's times and filters, worked out for a rate."""

import math

import numpy as np
from numpy.typing import NDArray

from .records import (
    DRIVE_TAPS,
    GLUE_STEP,
    OVERSAMPLING,
    QUANTUM,
    RACK,
    ROOM_LINES,
    Record,
)

MIN_RATE = 8000
MAX_RATE = 192_000

STEAL_S = 0.003
CROWD_S = 0.03  # no new attack is sure to mask this fade, so it is slower than a steal
MOVE_S = 0.008
STOP_S = 0.05
GLUE_ATTACK_S = 0.008
GLUE_RELEASE_S = 0.25
LIMITER_HOLD_S = 0.015  # longer than the gap between a kick's peaks
LIMITER_RELEASE_S = 0.06

DRIVE_CUTOFF_OF_RATE = 0.46
DRIVE_KAISER_BETA = 6

ROOM_DECAY_S = 1.35  # to -60 dB; the echoes take the rest of 1.4 s to build
ROOM_TREBLE_HZ = 3000
ROOM_TREBLE_DECAY_S = 1.28
ROOM_TAIL_S = 3  # after which a room that is sent nothing is no longer run
ROOM_TAP_GAP_S = 1 / 48_000
# Three banks smear each sample into 512 echoes, and the last one feeds itself. No two delays stand
# in a simple ratio, or their echoes would pile up into a pitch. Their order gave the densest start
# and the least flutter of 250 that were measured.
ROOM_DELAYS_MS = (
    (0.67, 3.37, 2.71, 0.23, 1.13, 1.87, 4.93, 4.19),
    (0.41, 1.31, 8.09, 10.91, 3.89, 5.21, 6.79, 9.43),
    (14.33, 7.73, 24.11, 3.07, 5.57, 21.67, 18.47, 11.27),
    (56.9, 61.7, 29.3, 68.3, 43.3, 37.9, 33.1, 51.1),
)
ROOM_SIGNS = ("++-+--+-", "+--+++-+", "-+++-+--", "+-++-+++")


def new_rack(rate: int) -> NDArray[np.void]:
    """A rack at rest, as an array of one record."""
    if not MIN_RATE <= rate <= MAX_RATE:
        raise ValueError(f"the rack runs at {MIN_RATE} to {MAX_RATE} Hz, not at {rate}")
    racks = np.zeros(1, RACK)
    tuning = racks[0]["tuning"]
    tuning["steal_frames"] = round(STEAL_S * rate)
    tuning["crowd_frames"] = round(CROWD_S * rate)
    tuning["stop_frames"] = round(STOP_S * rate)
    tuning["move_quanta"] = round(MOVE_S * rate / QUANTUM)
    tuning["drive_taps"] = _drive_taps()
    tuning["glue_attack"] = _approach(GLUE_STEP / rate, GLUE_ATTACK_S)
    tuning["glue_release"] = _approach(GLUE_STEP / rate, GLUE_RELEASE_S)
    tuning["limiter_hold_quanta"] = round(LIMITER_HOLD_S * rate / QUANTUM)
    tuning["limiter_release"] = _approach(QUANTUM / rate, LIMITER_RELEASE_S)
    _tune_room(tuning, rate)
    return racks


def _approach(step_s: float, time_constant_s: float) -> float:
    """The share of the remaining way that a one-pole filter covers in a step."""
    return -math.expm1(-step_s / time_constant_s)


def _drive_taps() -> NDArray[np.float64]:
    """A windowed sinc, as one row for each point that is interpolated between two frames."""
    length = OVERSAMPLING * DRIVE_TAPS
    frames = (np.arange(length) - (length - 1) / 2) / OVERSAMPLING
    sinc = np.sinc(2 * DRIVE_CUTOFF_OF_RATE * frames) * np.kaiser(length, DRIVE_KAISER_BETA)
    phases = sinc.reshape(DRIVE_TAPS, OVERSAMPLING).T
    return np.asarray(phases / phases.sum(axis=1, keepdims=True))


def _tune_room(tuning: Record, rate: int) -> None:
    delays = np.rint(np.array(ROOM_DELAYS_MS) * rate / 1000).astype(int)
    gap = max(1, round(ROOM_TAP_GAP_S * rate))
    loop_s = delays[-1] / rate

    # Every line has its own stretch of one ring, and is written at the stretch's far end.
    stretches = QUANTUM * ((delays + gap) // QUANTUM + 2)
    write_at = stretches.cumsum().reshape(delays.shape) - QUANTUM
    banks = tuning["room_banks"]
    banks["write_at"] = write_at
    banks["read_at"] = write_at - delays - gap
    banks["read_at"][-1] += QUANTUM  # the loop is read a quantum before it is heard
    tuning["room_mask"] = (1 << int(stretches.sum()).bit_length()) - 1
    tuning["room_tap_gap"] = gap

    gains = np.ones(delays.shape)
    gains[-1] = 10 ** (-3 * loop_s / ROOM_DECAY_S)
    signs = np.array([[1 if sign == "+" else -1 for sign in bank] for bank in ROOM_SIGNS])
    scale = signs * gains / math.sqrt(ROOM_LINES)  # the root makes a Hadamard mix lossless
    air_s = np.full(delays.shape, loop_s.mean())
    air_s[-1] = loop_s
    older = _older_share(air_s, gap / rate)
    banks["older"], banks["newer"] = scale * older, scale * (1 - older)

    # At a reverb of 1, the room gives back as much energy as it is sent. Each ear hears two lines.
    tuning["room_level"] = math.sqrt((1 - np.mean(gains[-1] ** 2)) / 2)
    tuning["room_tail_quanta"] = round(ROOM_TAIL_S * rate / QUANTUM)


def _older_share(air_s: NDArray[np.float64], gap_s: float) -> NDArray[np.float64]:
    """Weigh two taps to lose the treble that `air_s` of travel would.

    With shares b and 1 - b, they keep 1 - 4b(1 - b) sin²(π · f · gap) of the power at f.
    """
    lost = 1 - 10 ** (-6 * air_s * (1 / ROOM_TREBLE_DECAY_S - 1 / ROOM_DECAY_S))
    depth = np.minimum(1, lost / math.sin(math.pi * ROOM_TREBLE_HZ * gap_s) ** 2)
    return np.asarray((1 - np.sqrt(1 - depth)) / 2)
