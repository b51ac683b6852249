"""Scores, and the file that holds one."""

from .errors import NewerFormatError, OutOfRangeError, ScoreError, UnreadableError
from .reading import default_score, read_score
from .score import SCORE_SUFFIX, Score, Snapshot, Stamp
from .settings import MAX_LAYERS, MAX_NAME_CHARACTERS, RANGES, Layer, Settings, Strip
from .silence import why_silent
from .writing import needs_format_2, score_bytes, write_score

__all__ = [
    "MAX_LAYERS",
    "MAX_NAME_CHARACTERS",
    "RANGES",
    "SCORE_SUFFIX",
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
    "needs_format_2",
    "read_score",
    "score_bytes",
    "why_silent",
    "write_score",
]
