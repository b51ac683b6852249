"""The four strips: each plays its layers from tables, through its fader and pan."""

import numpy as np

from .controls import RAMP
from .jit import floats_at, stage
from .records import LEFT, QUANTUM, RIGHT, SLOTS, STRIPS, Block, Record

CRASH = 3
MAX_LAYERS = 24  # on one strip; its other slots hold the layers that are fading out
SAMPLE_BYTES = 4
# A sample outside these sizes is denormal, infinite, NaN or absurd, and plays as silence.
FAINTEST = np.float32(1e-15)
LOUDEST = np.float32(1e4)
ZERO, ONE = np.float32(0), np.float32(1)


@stage
def strike(rack: Record, voice: int, address: int, channels: int, frames: int, offset: int) -> None:
    """Play the planar float32 table at `address`, from `offset` frames into the next quantum.

    The table is read in place, so it must outlive the sound.
    """
    rack.state.used = True
    strip = rack.state.strips[voice]
    victim = strip.struck - (1 if voice == CRASH else MAX_LAYERS)
    if victim >= strip.oldest:
        old = strip.layers[victim % SLOTS]
        fade_frames = rack.tuning.steal_frames if voice == CRASH else rack.tuning.crowd_frames
        # A table that ends within the fade fades over what it has left.
        fade_frames = min(fade_frames, old.end - old.position - offset)
        if fade_frames > 0:
            old.end = old.position + offset + fade_frames
            old.fade_step = 1 / fade_frames

    layer = strip.layers[strip.struck % SLOTS]
    layer.address = address
    layer.right_address = np.int64(address) + (channels - 1) * frames * SAMPLE_BYTES
    layer.position = -offset
    layer.end = frames
    layer.fade_step = 1
    strip.struck += 1
    strip.oldest = max(strip.oldest, strip.struck - SLOTS)


@stage
def play_strips(state: Record, out: Block) -> None:
    """Add the next quantum of every layer to `out`."""
    for voice in range(STRIPS):
        strip = state.strips[voice]
        for number in range(strip.oldest, strip.struck):
            layer = strip.layers[number % SLOTS]
            if layer.position < layer.end:
                _play(layer, layer.address, state.controls, LEFT + voice, out[0])
                _play(layer, layer.right_address, state.controls, RIGHT + voice, out[1])
                layer.position += QUANTUM
            elif number == strip.oldest:
                strip.oldest += 1


@stage
def _play(layer: Record, address: int, controls: Record, control: int, out: Block) -> None:
    gain = controls.before[control]
    change = controls.after[control] - gain
    remaining = layer.end - layer.position
    fade_step = layer.fade_step
    table = floats_at(address + layer.position * SAMPLE_BYTES)  # lined up with the quantum
    fade_from = np.float32(remaining)
    for frame in range(max(0, -layer.position), min(QUANTUM, remaining)):
        sample = table[frame]
        sample = sample if (abs(sample) > FAINTEST) & (abs(sample) < LOUDEST) else ZERO
        fade = (fade_from - np.float32(np.int32(frame))) * fade_step
        out[frame] += sample * (fade if fade < ONE else ONE) * (gain + change * RAMP[frame])
