"""Scores, and the file that holds one."""

from .score import Score
from .settings import RANGES, Settings, Strip

__all__ = ["RANGES", "Score", "Settings", "Strip"]
