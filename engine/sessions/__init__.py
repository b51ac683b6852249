"""Sessions: scores that save themselves, each with a history."""

from .banks import CUE_KEYS, assign_cue, cues
from .catalogue import Listing, delete, forget, list_history, list_sessions, rename, restore
from .finding import find_score
from .history import Entry
from .names import DEFAULT, SessionError
from .session import Session

__all__ = [
    "CUE_KEYS",
    "DEFAULT",
    "Entry",
    "Listing",
    "Session",
    "SessionError",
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
