"""The ways into another session: by name, by cue key, from a file, or by taking it over."""

from collections.abc import Callable
from pathlib import Path

from ..midi import SUFFIXES as MIDI_SUFFIXES
from ..score import Score, read_score
from ..score.gallery import Example
from ..sessions import Session, assign_cue, cues
from .instrument import Instrument

SUFFIXES = (".json", *MIDI_SUFFIXES)


def open_session(instrument: Instrument, name: str) -> None:
    _open(instrument, lambda session: session.answers_to(name), lambda: Session.open(name))


def open_file(instrument: Instrument, path: Path) -> None:
    """A score opens as the session tied to it. A MIDI file is learnt into a new one."""
    if path.suffix.lower() in MIDI_SUFFIXES:
        instrument.open(lambda: _learn(path))
    else:
        _open(instrument, lambda s: s.answers_to(path=path), lambda: Session.open(path=path))


def open_example(instrument: Instrument, example: Example) -> None:
    instrument.open(lambda: Session.adopt(read_score(example.path), example.name))


def open_empty(instrument: Instrument) -> None:
    instrument.open(lambda: Session.adopt(Score(), "untitled"))


def cue(instrument: Instrument, key: int, assign_key: str) -> None:
    if name := cues().get(key):
        open_session(instrument, name)
    else:
        instrument.say(f"No session is on key {key}. Press {assign_key} to put this one there.")


def assign(instrument: Instrument, key: int) -> None:
    assign_cue(key, instrument.session.name)
    instrument.say(f"Key {key} now cues {instrument.session.title}.")


def take_over(instrument: Instrument) -> None:
    if instrument.session.copy_of:
        instrument.open(instrument.session.take_over)
    else:
        instrument.say("No other window holds this session.")


def _open(
    instrument: Instrument, is_it: Callable[[Session], bool], opener: Callable[[], Session]
) -> None:
    pending = instrument.switch.pending
    if is_it(instrument.session):
        instrument.stay()
        instrument.say(f"Staying in {instrument.session.title}.")
    elif not (pending and is_it(pending.session)):
        instrument.open(opener)


def _learn(path: Path) -> Session:
    from ..midi.learning import learn

    learnt = learn([path])
    learnt.score.notices.insert(0, learnt.report.summary)
    return Session.adopt(learnt.score, path.stem)
