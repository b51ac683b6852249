"""The voices that the machine plays, and the library of samples that may replace them.

Only voices are gathered here, so that the first sound waits for nothing else.
"""

from .voice import LoadedVoice, load_voice

__all__ = ["LoadedVoice", "load_voice"]
