"""The instrument's state in words: which silence it is in, and where the sound is going."""

from enum import Enum, auto
from typing import NamedTuple

from ..outputs.devices import NO_DEVICE
from ..outputs.output import Phase
from ..score import why_silent
from ..tree import SOUNDS
from ..words import counted
from .core import Core
from .rig import Rig

LISTEN = "No sound here. On your own computer, with sox, run (PowerShell needs 7.4):"


class State(Enum):
    """The silences, most urgent first, and then sound."""

    STOPPED = auto()
    WARMING = auto()
    LISTENING = auto()
    NOTHING_WRITTEN = auto()
    SHUT = auto()
    NO_OUTPUT = auto()
    SOUNDING = auto()


class Status(NamedTuple):
    state: State
    text: str
    is_expected: bool = False  # it is what was asked for


class Destination(NamedTuple):
    text: str
    is_heard: bool  # or would be, on Play
    command: str = ""  # that would bring the sound to the other end of an SSH login


def status(core: Core, play: str) -> Status:
    """`play` names the key that starts the machine."""
    output, motifs = core.rig.output, core.score.motifs
    if not core.is_playing:
        start = "Stopped" if output.is_started else "Not started"
        return Status(
            State.STOPPED, f"{start}: press {play} and the machine walks the tree aloud.", True
        )
    if output.state.phase is Phase.FAILED:
        return Status(State.NO_OUTPUT, "No output: the machine cannot run. Your score is safe.")
    if not output.state.is_running:
        return Status(
            State.WARMING, "Starting: the machine will play as soon as it is ready.", True
        )
    if core.machine.timeline.is_anchored and core.machine.beat_at(0) is None:
        return Status(State.WARMING, "Waiting: the machine comes in on the next bar line.")
    if core.listening and core.listening.score is core.score:
        return Status(State.LISTENING, core.listening.words, True)
    if not motifs:
        return Status(State.NOTHING_WRITTEN, "Nothing written: the machine walks an empty tree.")
    struck = [
        (layer, sound)
        for layer, tree in enumerate(core.score.trees)
        for sound in SOUNDS
        if len(tree) and (not (figures := core.figures.of(tree)) or figures.shares[sound] > 0)
    ]
    if why := why_silent(core.score, struck):
        return Status(State.SHUT, f"Shut: {why}.")
    if not destination(core).is_heard:
        return Status(
            State.NO_OUTPUT,
            "No output: the machine is walking by a silent clock.",
            wants_no_device(core),
        )
    return Status(State.SOUNDING, f"The machine is walking {counted(motifs, 'motif')}.", True)


def destination(core: Core, columns: int | None = None) -> Destination:
    """Where the performance is going, with the fix if that is nowhere."""
    rig, midi = core.rig, core.rig.midi
    text, is_heard, command = _sound(rig, columns)
    if midi and midi.settled.is_set():
        text += f" MIDI: {midi.port or 'no port'}."
    text = f"{text} {rig.inputs.words}".rstrip()
    if rig.recorder and rig.recorder.is_recording:
        text += f" Recording {rig.recorder.path.name}."
    return Destination(text.strip(), is_heard or bool(midi and midi.port), command)


def _sound(rig: Rig, columns: int | None) -> Destination:
    (phase, words, _), tap = rig.output.state, rig.tap
    if phase is Phase.COMPILING:
        return Destination("Compiling the sound engine: a few seconds, this first time only.", True)
    if phase is Phase.OPEN and (dropouts := rig.machine.dropouts):
        words += f", {counted(dropouts, 'dropout')}"
    ears = [f"{counted(tap.listeners, 'listener')} on the stream"] * bool(tap.listeners)
    if phase in (Phase.FOUND, Phase.OPENING, Phase.OPEN):
        return Destination(f"Sound: {'; '.join([words, *ears])}.", True)
    if ears and phase is not Phase.FAILED:
        return Destination(f"Sound: {'; '.join(ears + [words] * (phase is Phase.LOST))}.", True)
    if phase is Phase.LOOKING:
        return Destination("", True)
    if phase is Phase.MISSING and rig.login and tap.name:
        session = tap.session if tap.other_instruments else None
        return Destination(LISTEN, False, rig.login.stream_command(session, columns))
    return Destination(f"No sound: {words}.", False)


def wants_no_device(core: Core) -> bool:
    return core.rig.output.name == NO_DEVICE
