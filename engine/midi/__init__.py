"""MIDI files. Learning from them needs NumPy, so it is imported on its own, from `.learning`."""

from .notes import DRUM_CHANNEL, NOTES, SUFFIXES, VELOCITY
from .writing import MidiCell, write_midi

__all__ = ["DRUM_CHANNEL", "NOTES", "SUFFIXES", "VELOCITY", "MidiCell", "write_midi"]
