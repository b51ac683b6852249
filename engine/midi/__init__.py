"""MIDI files. Only their constants are gathered here: `.learning` reads and `.writing` writes."""

from .notes import DRUM_CHANNEL, NOTES, SUFFIXES, VELOCITY

__all__ = ["DRUM_CHANNEL", "NOTES", "SUFFIXES", "VELOCITY"]
