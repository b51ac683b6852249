"""Scores, and the file that holds one."""

from .errors import NewerFormatError, OutOfRangeError, ScoreError, UnreadableError
from .reading import default_score, read_score
from .score import Score, Snapshot, Stamp
from .settings import MAX_LAYERS, RANGES, Layer, Settings, Strip
from .silence import why_silent
from .writing import score_bytes, write_score

__all__ = [
    "MAX_LAYERS",
    "RANGES",
    "Layer",
    "NewerFormatError",
    "OutOfRangeError",
    "Score",
    "ScoreError",
    "Settings",
    "Snapshot",
    "Stamp",
    "Strip",
    "UnreadableError",
    "default_score",
    "read_score",
    "score_bytes",
    "why_silent",
    "write_score",
]
