"""Sessions: scores that save themselves, each with a history."""

from .cue_keys import CUE_KEYS, assign_cue, cues
from .history import Entry
from .loading import find_score
from .managing import SessionInfo, delete, forget, list_history, list_sessions, rename, restore
from .names import DEFAULT, SessionError
from .session import Session

__all__ = [
    "CUE_KEYS",
    "DEFAULT",
    "Entry",
    "Session",
    "SessionError",
    "SessionInfo",
    "assign_cue",
    "cues",
    "delete",
    "find_score",
    "forget",
    "list_history",
    "list_sessions",
    "rename",
    "restore",
]
