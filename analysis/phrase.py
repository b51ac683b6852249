"""The standard phrase: four notes that every voice plays, so that voices can be compared.

A drum has no gate, so gate-off does nothing to a one-shot and only ends the span that is measured.
A note rings until the next one chokes it, and the last rings to the end of the phrase. No more
than the chord's two notes ever sound together, however long the one-shot is.
"""

import math
from itertools import accumulate

import numpy as np
import soxr

from .stimulus import Samples, Stimulus
from .vetting import VetReport, vet

PHRASE_RATE = 44_100
CHOKE_S = 0.005

# (semitones from C4 of each voice, seconds with the gate on, seconds with it off)
NOTES = (((0,), 1.8, 0.2), ((12,), 0.3, 0.15), ((0, 4), 0.5, 0.2), ((-12,), 0.8, 1.1))
PHRASE_VOICES = max(len(pitches) for pitches, _, _ in NOTES)

_GATES = [int(on_s * PHRASE_RATE) for _, on_s, _ in NOTES]
_LENGTHS = [int(on_s * PHRASE_RATE) + int(off_s * PHRASE_RATE) for _, on_s, off_s in NOTES]
*_ONSETS, PHRASE_FRAMES = accumulate(_LENGTHS, initial=0)
_HELD, _HIGH, _CHORD, _ = (range(at, at + gate) for at, gate in zip(_ONSETS, _GATES, strict=True))
_CHOKE = np.linspace(1, 0, int(CHOKE_S * PHRASE_RATE), dtype=np.float32)

PHRASE = Stimulus("p2", _HELD, range(_ONSETS[1]), _HIGH, _CHORD, PHRASE_VOICES)
"""The phrase's tag and spans."""

HEARD_S = 2.1
"""The phrase reaches no further than this into a one-shot."""


def play_phrase(table: Samples, rate: float) -> Samples:
    """The phrase played by a one-shot of shape (channels, frames) that was recorded at `rate`.

    C4 is the one-shot as it is, and other notes play it faster or slower. The result is float32,
    of shape (channels, PHRASE_FRAMES), at PHRASE_RATE.
    """
    notes = play_notes(table, rate, len(NOTES))
    phrase = np.zeros((len(notes[0]), PHRASE_FRAMES), np.float32)
    for note, onset in zip(notes, _ONSETS, strict=True):
        phrase[:, onset : onset + note.shape[1]] = note
    return phrase


def play_notes(table: Samples, rate: float, count: int) -> list[Samples]:
    """The phrase's first notes, each for as long as it sounds."""
    notes = []
    with np.errstate(all="ignore"):  # a broken one-shot is for the gate to report
        heard = np.atleast_2d(table)[:, : math.ceil(HEARD_S * rate)].astype(np.float32)
        voice = _resample(heard, rate)
        for (pitches, _, _), length in zip(NOTES[:count], _LENGTHS, strict=False):
            sounds = [
                _resample(voice[:, : math.ceil(length * speed)], PHRASE_RATE * speed)[:, :length]
                for speed in (2 ** (semitones / 12) for semitones in pitches)
            ]
            note = np.zeros((len(voice), max(sound.shape[1] for sound in sounds)), np.float32)
            for sound in sounds:
                note[:, : sound.shape[1]] += sound
            choked = note[:, length - len(_CHOKE) :]
            choked *= _CHOKE[: choked.shape[1]]
            notes.append(note)
    return notes


def vet_voice(table: Samples, rate: float) -> VetReport:
    """The gate for a one-shot: its phrase, and whatever the phrase is too short to reach."""
    return hidden_fault(vet(table, PHRASE_VOICES)) or vet(play_phrase(table, rate), PHRASE_VOICES)


def hidden_fault(whole: VetReport) -> VetReport | None:
    """The verdict on a whole one-shot, if it is one that holds whatever its phrase sounds like."""
    return whole if whole.quarantine in ("non_finite", "overlevel") else None


def _resample(samples: Samples, rate: float) -> Samples:
    if rate == PHRASE_RATE or not samples.size:
        return samples
    resampled: Samples = soxr.resample(samples.T, rate, PHRASE_RATE).T
    return resampled
