"""Writing and moving about: the hand, and the outline that it moves in."""

from collections.abc import Callable

from ..sessions import Session
from ..tree import ROOT, Motifs, Symbol
from ..tree.hand import Hand
from ..tree.outline import Outline
from ..words import counted

OVERFLOW = 1.3  # a tree that is only a little too long scrolls, and does not fold


class Editor:
    """Edits one session's tree. `say` receives a line for the user."""

    def __init__(self, session: Session, say: Callable[[str], None]) -> None:
        self.tree = session.score.tree
        self.hand = Hand(self.tree)
        self._outline = Outline(self.tree, opened=set())
        self.clipboard: Motifs | None = None
        self.session, self._say = session, say
        self.window_rows = 0

    @property
    def finger(self) -> int:
        return self.hand.finger

    @property
    def outline(self) -> Outline:
        """The rows as they stand, open down to the finger."""
        self._outline.follow(self.finger)
        return self._outline

    def fit(self, rows: int) -> None:
        """Unfold what a window of that many rows has newly made room for."""
        if rows > self.window_rows:
            self.window_rows = rows
            self.outline.spread(
                ROOT, int(OVERFLOW * rows) if len(self.tree) <= OVERFLOW * rows else rows
            )
            # Only half, so that the first siblings stay near each other as the finger opens more.
            self.outline.unfold(ROOT, rows // 2, self.session.score.settings.bias)

    def point(self, node: int | None) -> None:
        if node is not None and self.tree.holds(node):
            self.hand.point(node)

    def move_in(self) -> None:
        self.point(next(iter(self.tree.children(self.finger)), None))

    def move_out(self) -> None:
        self.point(self.tree.parent(self.finger))

    def move_sibling(self, way: int) -> None:
        """To the next or previous sibling or, where there is none, row."""
        self.point(
            self.outline.sibling(self.finger, way) or self.outline.neighbour(self.finger, way)
        )

    def move_row(self, way: int) -> None:
        self.point(self.outline.neighbour(self.finger, way))

    def move_fork(self, way: int) -> None:
        if (fork := self.outline.fork(self.finger, way)) is not None:
            self.point(fork)
            self.outline.open(fork)

    def fold(self) -> None:
        if self.finger != ROOT and self.outline.is_open(self.finger):
            self.outline.close(self.finger)
        else:
            self.outline.unfold(self.finger, self.window_rows - 1, self.session.score.settings.bias)

    def write(self, symbol: Symbol) -> None:
        self.hand.write(symbol)
        self.outline.open(self.tree.parent(self.finger))

    def heavier(self) -> None:
        if self._has_branch():
            self.hand.heavier()

    def lighter(self) -> None:
        if self.hand.lighter_cuts:
            self._remove("cut", self.hand.lighter)
        elif self._has_branch():
            self.hand.lighter()

    def forget(self) -> None:
        if len(self.tree):
            self._remove("forget", self.hand.forget)
        else:
            self._say("There is nothing to forget.")

    def undo(self) -> None:
        self._say(
            f"Undid: {step.name}."
            if (step := self.hand.history.undo())
            else "There is nothing to undo."
        )

    def redo(self) -> None:
        self._say(
            f"Redid: {step.name}."
            if (step := self.hand.history.redo())
            else "There is nothing to redo."
        )

    def copy(self) -> None:
        self.clipboard = self.tree.copy(self.finger)
        self._say(f"Copied {counted(len(self.clipboard), 'motif')}.")

    def graft(self) -> None:
        if not self.clipboard:
            self._say("Nothing is copied yet.")
        elif new := self.hand.graft(self.clipboard):
            self.outline.spread(self.finger, self.window_rows)
            self._say(f"Grafted {counted(new, 'new motif')}.")
        else:
            self._say("All of that branch is here already.")

    def _has_branch(self) -> bool:
        if self.finger == ROOT:
            self._say("The root has no weight: move the finger onto a branch first.")
        return self.finger != ROOT

    def _remove(self, reason: str, act: Callable[[], None]) -> None:
        before = len(self.tree)
        self.session.remember(reason)
        act()
        self._say(f"Took away {counted(before - len(self.tree), 'motif')}. It can be undone.")
