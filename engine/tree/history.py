"""Undo and redo: one line of steps, for the trees and the settings of a whole score."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from .arena import MAX_MOTIFS
from .tree import Tree

UNDO_STEPS = 10_000
UNDO_MOTIFS = 2 * MAX_MOTIFS  # that only a step holds; past this, the oldest steps go

Change = Callable[[], object]


@dataclass
class Step:
    """What one act changed. The branches in `cut` are kept for as long as this is."""

    name: str
    tree: Tree  # the one that had the finger
    changes: list[tuple[Change, Change]] = field(default_factory=list)  # each, and its inverse
    cut: list[int] = field(default_factory=list)
    held_motifs: int = 0

    def make(self, change: Change, inverse: Change) -> None:
        change()
        self.changes.append((change, inverse))

    def undo(self) -> None:
        for _, inverse in reversed(self.changes):
            inverse()

    def redo(self) -> None:
        for change, _ in self.changes:
            change()


class History:
    def __init__(self) -> None:
        self.done: deque[Step] = deque()
        self._undone: list[Step] = []
        self._held_motifs = 0

    @property
    def last(self) -> Step | None:
        """The newest step, unless something has been undone since."""
        return self.done[-1] if self.done and not self._undone else None

    def add(self, step: Step) -> None:
        self._held_motifs += step.held_motifs - sum(old.held_motifs for old in self._undone)
        self._undone.clear()
        self.done.append(step)
        while len(self.done) > UNDO_STEPS or self._held_motifs > UNDO_MOTIFS:
            self._held_motifs -= self.done.popleft().held_motifs
        if (tree := step.tree).needs_sweep:  # with nothing to redo, only a cut can come back
            tree.sweep([node for old in self.done if old.tree is tree for node in old.cut])

    def undo(self) -> Step | None:
        if not self.done:
            return None
        self._undone.append(step := self.done.pop())
        with step.tree.lock:
            step.undo()
        return step

    def redo(self) -> Step | None:
        if not self._undone:
            return None
        self.done.append(step := self._undone.pop())
        with step.tree.lock:
            step.redo()
        return step
