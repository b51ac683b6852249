"""Where the sound is going, in words, with the fix if that is nowhere."""

from dataclasses import dataclass

from ..words import counted
from .devices import NO_DEVICE
from .output import Output


@dataclass(frozen=True)
class Whereabouts:
    text: str
    is_heard: bool  # or would be, on Play


def whereabouts(output: Output) -> Whereabouts:
    if output.compiling:
        return Whereabouts("Compiling the sound engine: a few seconds, this first time only.", True)
    if line := output.line:
        text = f"Sound: {line.device.name}, {line.rate / 1000:g} kHz, {line.latency_s * 1e3:.0f} ms"
        dropouts = output.machine.dropouts
        return Whereabouts(
            f"{text}, {counted(dropouts, 'dropout')}." if dropouts else f"{text}.", True
        )
    if problem := output.problem:
        return Whereabouts(f"No sound: {problem}.", False)
    if output.speaker.wish == NO_DEVICE:
        return Whereabouts("No sound: the device is set to none.", False)
    return Whereabouts(f"Sound: {device.name}." if (device := output.speaker.device) else "", True)
