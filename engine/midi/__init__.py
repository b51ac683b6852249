"""MIDI files. Only their constants are gathered here: `.learning` reads and `.writing` writes."""

from .notes import DRUM_CHANNEL, SUFFIXES

__all__ = ["DRUM_CHANNEL", "SUFFIXES"]
