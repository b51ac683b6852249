"""What `play` opens: a session's score, or a file's, with no lock taken and nothing saved."""

from pathlib import Path
from typing import Self

from .loading import find_score
from .names import DEFAULT
from .session import Session


class ReadOnlySession(Session):
    name = title = ""
    path = copy_of = None

    def __init__(self, name: str | None, path: Path | None) -> None:
        self.score = find_score(path, name)
        self.notices = self.score.notices
        self.name = self.title = name or (path.stem if path else DEFAULT)

    @classmethod
    def open(cls, name: str | None = None, path: Path | None = None) -> Self:
        return cls(name, path)

    def remember(self, reason: str) -> None:
        """It has no history."""

    def close(self) -> None:
        """It holds nothing."""
