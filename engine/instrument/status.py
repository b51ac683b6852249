"""The one computed state that tells the silences apart, and where the sound is going."""

from dataclasses import dataclass
from enum import Enum, auto

from ..outputs.whereabouts import whereabouts
from ..score import why_silent
from ..tree import SOUNDS
from ..words import counted
from .instrument import Instrument


class State(Enum):
    """The silences, most urgent first, and then sound."""

    STOPPED = auto()
    WARMING = auto()
    NOTHING_WRITTEN = auto()
    SHUT = auto()
    NO_OUTPUT = auto()
    SOUNDING = auto()


@dataclass(frozen=True)
class Status:
    state: State
    text: str


def status(instrument: Instrument, play: str) -> Status:
    """`play` names the key that starts the machine."""
    rig, motifs = instrument.rig, len(instrument.editor.tree)
    if not rig.machine.playing:
        start = "Stopped" if rig.output.started else "Not started"
        return Status(State.STOPPED, f"{start}: press {play} and the machine walks the tree aloud.")
    if not rig.output.running.is_set():
        return Status(State.WARMING, "Starting: the machine will play as soon as it is ready.")
    if not motifs:
        return Status(State.NOTHING_WRITTEN, "Nothing written: the machine walks an empty tree.")
    figures = instrument.figures.latest
    struck = [sound for sound in SOUNDS if not figures or figures.shares[sound] > 0]
    if why := why_silent(instrument.session.score, struck):
        return Status(State.SHUT, f"Shut: {why}.")
    if not (whereabouts(rig.output).is_heard or rig.sends_midi):
        return Status(State.NO_OUTPUT, "No output: the machine is walking by a silent clock.")
    return Status(State.SOUNDING, f"The machine is walking {counted(motifs, 'motif')}.")
