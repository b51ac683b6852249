"""The ways into another session. Each reads files, so it is called in the background."""

from pathlib import Path

from ..midi import SUFFIXES as MIDI_SUFFIXES
from ..score import SCORE_SUFFIX, Score, read_score
from ..score.gallery import Example
from ..sessions import Session

SUFFIXES = (SCORE_SUFFIX, *MIDI_SUFFIXES)

Target = str | Path | Example | Score
"""A session's name, a score or MIDI file, an example, or a new score."""


def open_target(target: Target, held: list[Session]) -> Session:
    """One of the sessions that are `held` already, if the target means that, or else a new one."""
    match target:
        case Example():
            return Session.adopt(read_score(target.path), target.name)
        case Score():
            return Session.adopt(target, "untitled")
        case Path() if target.suffix.lower() in MIDI_SUFFIXES:
            from ..midi.learning import learn

            learnt = learn([target])
            learnt.score.notices.insert(0, learnt.report.summary)
            return Session.adopt(learnt.score, target.stem)
    name, path = (None, target) if isinstance(target, Path) else (target, None)
    known = (session for session in held if session.answers_to(name, path))
    return next(known, None) or held[0].open(name, path)
