"""The four voices that the machine plays."""

from .voice import Voice, load_voice

__all__ = ["Voice", "load_voice"]
