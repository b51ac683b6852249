"""Where the sound is going, in words, with the fix if that is nowhere."""

from dataclasses import dataclass

from ..words import counted
from .devices import NO_DEVICE
from .output import Output

LISTEN = "No sound here. On your own computer, with sox installed, run:"


@dataclass(frozen=True)
class Whereabouts:
    text: str
    is_heard: bool  # or would be, on Play


def whereabouts(output: Output, columns: int | None = None) -> Whereabouts:
    """A command in the text has lines of its own, no wider than `columns`."""
    if output.compiling:
        return Whereabouts("Compiling the sound engine: a few seconds, this first time only.", True)
    listeners, others = output.tap.company
    ears = listeners and f"{counted(listeners, 'listener')} on the stream"
    if place := _place(output):
        return Whereabouts(f"Sound: {place}; {ears}." if ears else f"Sound: {place}.", True)
    trouble = output.problem if output.lost or output.failure else None
    if ears:
        return Whereabouts(f"Sound: {ears}; {trouble}." if trouble else f"Sound: {ears}.", True)
    if not output.problem and output.speaker.wish != NO_DEVICE:
        return Whereabouts("", True)  # it is still looking
    if output.login and output.tap.name and not trouble:
        command = output.login.stream_command(output.tap.session if others else None, columns)
        return Whereabouts(f"{LISTEN}\n{command}", False)
    return Whereabouts(f"No sound: {output.problem or 'the device is set to none'}.", False)


def _place(output: Output) -> str | None:
    if line := output.line:
        place = f"{line.device.name}, {line.rate / 1000:g} kHz, {line.latency_s * 1e3:.0f} ms"
        dropouts = output.machine.dropouts
        return f"{place}, {counted(dropouts, 'dropout')}" if dropouts else place
    if (player := output.player) and player.name:
        return f"{player.name}, the system's player"
    device = output.speaker.device
    return device.name if device and not output.problem else None
