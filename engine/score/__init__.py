"""Scores, and the file that holds one."""

from .errors import NewerFormatError, OutOfRangeError, ScoreError, UnreadableError
from .reading import default_score, read_score
from .score import Score
from .settings import RANGES, Settings, Strip
from .writing import score_bytes, write_score

__all__ = [
    "RANGES",
    "NewerFormatError",
    "OutOfRangeError",
    "Score",
    "ScoreError",
    "Settings",
    "Strip",
    "UnreadableError",
    "default_score",
    "read_score",
    "score_bytes",
    "write_score",
]
