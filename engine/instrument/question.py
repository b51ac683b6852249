"""An act that asks twice.

A terminal cannot tell a held key from a pressed one, so the second press counts only if the same
key does not also come just before it or just after it.
"""

from collections.abc import Callable
from dataclasses import dataclass

REPEAT_S = 0.1
RELEASE_S = 0.25  # once it has repeated, since a link may deliver one repeat late
PATIENCE_S = 3.0


@dataclass
class Question:
    act: str
    text: str
    on_yes: Callable[[], None]
    pressed_s: float  # when its key last came
    answered: bool = False
    is_held: bool = False

    def press(self, now_s: float) -> None:
        self.answered = now_s - self.pressed_s > (RELEASE_S if self.is_held else REPEAT_S)
        self.is_held = not self.answered
        self.pressed_s = now_s

    @property
    def ends_s(self) -> float:
        return self.pressed_s + (REPEAT_S if self.answered else PATIENCE_S)


class Asker:
    """Holds the one question that is open, if any. The time is passed in."""

    def __init__(self) -> None:
        self.question: Question | None = None

    def ask(self, act: str, text: str, on_yes: Callable[[], None], now_s: float) -> None:
        """A press of the key for `act`, which `interrupt` has been told of."""
        if self.question and self.question.act == act:
            self.question.press(now_s)
        else:
            self.question = Question(act, text, on_yes, now_s)

    def interrupt(self, act: str, now_s: float) -> None:
        """Any act is about to be done. All but the question's own close it."""
        self.settle(now_s)
        if self.question and self.question.act != act:
            self.close()

    def settle(self, now_s: float) -> None:
        """Let time pass: an answer that no repeat has followed is a yes, and no answer is a no."""
        if self.question and now_s >= self.question.ends_s:
            self.close()

    def close(self) -> None:
        """Something else is being done, which also shows that the key was not held."""
        question, self.question = self.question, None
        if question and question.answered:
            question.on_yes()
