"""Why a file is not a score."""

from ... import PossiblesError


class ScoreError(PossiblesError):
    """A score file cannot be used. Its reader puts the file's name in front."""


class UnreadableError(ScoreError):
    """We could not see the file's content, which may well be sound."""


class NewerFormatError(ScoreError):
    """A later version wrote the file."""


class OutOfRangeError(ScoreError):
    """A number lies outside its range."""

    def __init__(self, place: str, value: float, low: float, high: float) -> None:
        super().__init__(f"{place} is {value}; it must be from {low:,} to {high:,}")
        self.place, self.value = place, value
