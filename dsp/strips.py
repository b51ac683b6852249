"""The strips: each plays its hits from tables, through its fader and pan."""

from typing import Any

import numpy as np

from .controls import RAMP, follow_strip
from .jit import floats_at, stage
from .records import LEFT, QUANTUM, RIGHT, SLOTS, STRIPS, Block, Record

MAX_HITS = 24  # on one strip; its other slots hold the hits that are fading out
SAMPLE_BYTES = 4
# A sample outside these sizes is denormal, infinite, NaN or absurd, and plays as silence.
FAINTEST = np.float32(1e-15)
LOUDEST = np.float32(1e4)
ZERO, ONE = np.float32(0), np.float32(1)


@stage
def strike(rack: Record, number: int, sound: Record, offset: int) -> None:
    """Play a sound on that strip, from `offset` frames into the next quantum.

    Its table is read in place, so it must outlive the hit.
    """
    rack.state.used = True
    strip = rack.state.strips[number]
    if strip.struck - MAX_HITS >= strip.oldest:
        _fade(strip.hits[(strip.struck - MAX_HITS) % SLOTS], offset, rack.tuning.crowd_frames)

    hit = strip.hits[strip.struck % SLOTS]
    for side in range(2):
        plane = side * (sound.channels - 1) * sound.frames * SAMPLE_BYTES
        hit.addresses[side], hit.gains[side] = sound.address + plane, sound.gain
    hit.position, hit.end, hit.fade_step = -offset, sound.frames, 1
    hit.voice, hit.is_loose = sound.voice, False
    strip.struck += 1
    strip.oldest = max(strip.oldest, strip.struck - SLOTS)


@stage
def choke(rack: Record, number: int, voices: int, offset: int) -> None:
    """Cut short that strip's hits of any of those voices."""
    strip = rack.state.strips[number]
    for struck in range(strip.oldest, strip.struck):
        hit = strip.hits[struck % SLOTS]
        if hit.voice & voices:
            _fade(hit, offset, rack.tuning.steal_frames)


@stage
def let_go(rack: Record, number: int) -> None:
    """Free a strip for another use. Its hits ring out at the level that they have."""
    strip, faders = rack.state.strips[number], rack.state.controls.after
    for struck in range(strip.oldest, strip.struck):
        hit = strip.hits[struck % SLOTS]
        if not hit.is_loose:
            hit.gains[0] *= faders[LEFT + number]
            hit.gains[1] *= faders[RIGHT + number]
            hit.is_loose = True
    strip.is_followed = False


@stage
def _fade(hit: Record, offset: int, frames: int) -> None:
    frames = min(frames, hit.end - hit.position - offset)  # a table may end within the fade
    if frames > 0 and hit.fade_step == ONE:  # a second fade would begin with a jump
        hit.end = hit.position + offset + frames
        hit.fade_step = 1 / frames


@stage
def play_strips(state: Record, mix: Record, move_quanta: int, out: Block) -> None:
    """Add the next quantum of every hit to `out`. A silent strip costs nothing, nor ramps."""
    for number in range(STRIPS):
        strip = state.strips[number]
        if strip.oldest == strip.struck:
            strip.is_followed = False
            continue
        follow_strip(state.controls, mix, number, move_quanta, not strip.is_followed)
        strip.is_followed = True
        for struck in range(strip.oldest, strip.struck):
            hit = strip.hits[struck % SLOTS]
            if hit.position < hit.end:
                _play(hit, state.controls, mix, number, out)
                hit.position += QUANTUM
            elif struck == strip.oldest:
                strip.oldest += 1


@stage
def _play(hit: Record, controls: Record, mix: Record, strip: int, out: Block) -> None:
    left, left_change = _gain(hit, 0, controls, LEFT + strip)
    right, right_change = _gain(hit, 1, controls, RIGHT + strip)
    is_moving = left_change != ZERO or right_change != ZERO or hit.fade_step != ONE
    if not is_moving and left == ZERO and right == ZERO:
        return
    # The two ways differ in their last bit, and a seeded render of one layer is kept bit for bit.
    if is_moving or not mix.layered:
        _add_moving(hit, 0, left, left_change, out[0])
        _add_moving(hit, 1, right, right_change, out[1])
    else:
        _add_steady(hit, left, right, out)


@stage
def _add_steady(hit: Record, left: float, right: float, out: Block) -> None:
    """Several times as quick. Its index is unsigned, or LLVM would not vectorise it."""
    lefts, rights, to_left, to_right = _lined_up(hit, 0), _lined_up(hit, 1), out[0], out[1]
    start, end = np.uint64(max(0, -hit.position)), np.uint64(min(QUANTUM, hit.end - hit.position))
    if hit.addresses[0] == hit.addresses[1]:
        for frame in range(start, end):
            sample = _sane(lefts[frame])
            to_left[frame] += sample * left
            to_right[frame] += sample * right
    else:
        for frame in range(start, end):
            to_left[frame] += _sane(lefts[frame]) * left
            to_right[frame] += _sane(rights[frame]) * right


@stage
def _add_moving(hit: Record, side: int, gain: float, change: float, out: Block) -> None:
    table, remaining, fade_step = _lined_up(hit, side), hit.end - hit.position, hit.fade_step
    fade_from = np.float32(remaining)
    for frame in range(max(0, -hit.position), min(QUANTUM, remaining)):
        sample, fade = _sane(table[frame]), (fade_from - np.float32(np.int32(frame))) * fade_step
        out[frame] += sample * (fade if fade < ONE else ONE) * (gain + change * RAMP[frame])


@stage
def _lined_up(hit: Record, side: int) -> Any:
    """Its table, from the start of this quantum."""
    return floats_at(hit.addresses[side] + hit.position * SAMPLE_BYTES)


@stage
def _gain(hit: Record, side: int, controls: Record, control: int) -> tuple[Any, Any]:
    """At the start of this quantum, and how much it changes by the end."""
    gain, before = hit.gains[side], controls.before[control]
    if hit.is_loose:
        return gain, ZERO
    return gain * before, gain * (controls.after[control] - before)


@stage
def _sane(sample: np.float32) -> np.float32:
    return sample if (abs(sample) > FAINTEST) & (abs(sample) < LOUDEST) else ZERO
