"""The hand: a finger on the tree, the edits that it makes there, and their undoing."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from .arena import MAX_MOTIFS, ROOT, Motifs
from .symbols import Symbol
from .tree import Tree

UNDO_STEPS = 10_000
UNDO_MOTIFS = 2 * MAX_MOTIFS  # that were cut; past this, the oldest steps go


@dataclass
class Edit:
    """What one act changed. A branch named in `cut` is kept for as long as this is."""

    name: str
    fingers: list[int]  # before, and after
    events: list[int]
    planted: list[int] = field(default_factory=list)
    cut: list[int] = field(default_factory=list)
    weighed: tuple[int, int] = (ROOT, 0)  # a node, and what its count gained


class Hand:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.finger = ROOT
        self._done: deque[Edit] = deque(maxlen=UNDO_STEPS)
        self._undone: list[Edit] = []
        self._just_planted = False

    def point(self, node: int) -> None:
        self.finger, self._just_planted = node, False

    def write(self, symbol: Symbol) -> None:
        """Make `symbol` exist under the finger and step into it."""
        if known := self.tree.child(self.finger, symbol):
            self.point(known)
            return
        with self._editing(f"write {symbol.word}") as edit:
            self.finger = self.tree.plant(self.finger, symbol)
            edit.planted.append(self.finger)
        self._just_planted = True

    def step_back(self) -> None:
        """Go to the parent, taking the branch away only if it has just been planted."""
        if self._just_planted:
            self._cut("step back", [self.finger])
        else:
            self.point(self.tree.parent(self.finger))

    def heavier(self) -> None:
        if self.finger != ROOT:
            with self._editing("heavier") as edit:
                self.tree.bump(self.finger)
                edit.weighed = (self.finger, 1)

    @property
    def lighter_cuts(self) -> int:
        """How many motifs the next `lighter` would cut."""
        return self.tree.size(self.finger) if self.tree.count(self.finger) == 1 else 0

    def lighter(self) -> None:
        if self.lighter_cuts:
            self._cut("cut", [self.finger])
        elif self.finger != ROOT:
            with self._editing("lighter") as edit:
                self.tree.drop(self.finger)
                edit.weighed = (self.finger, -1)

    def forget(self) -> None:
        if len(self.tree):
            self._cut("forget", self.tree.children(ROOT), events=0)

    def graft(self, branch: Motifs) -> int:
        """Hang a copied branch under the finger; what is there keeps its weight.

        `branch` starts with a root that stands for the finger. Returns how many motifs are new.
        """
        before = len(self.tree)
        with self._editing("graft") as edit:
            edit.planted += self.tree.merge(self.finger, branch)
        return len(self.tree) - before

    def undo(self) -> str | None:
        """Take back the last edit and return its name, or None if there is none."""
        if not self._done:
            return None
        self._undone.append(self._done.pop())
        return self._replay(self._undone[-1], forward=False)

    def redo(self) -> str | None:
        if not self._undone:
            return None
        self._done.append(self._undone.pop())
        return self._replay(self._done[-1], forward=True)

    def _cut(self, name: str, siblings: list[int], events: int | None = None) -> None:
        with self._editing(name) as edit:
            for node in siblings:
                self.tree.unlink(node)
            edit.cut += siblings
            self.finger = self.tree.parent(siblings[0])
            self.tree.events = self.tree.events if events is None else events

    @contextmanager
    def _editing(self, name: str) -> Iterator[Edit]:
        edit, version = Edit(name, [self.finger], [self.tree.events]), self.tree.version
        with self.tree.lock:  # an autosave sees all of an edit or none of it
            yield edit
        if self.tree.version != version:
            edit.fingers.append(self.finger)
            edit.events.append(self.tree.events)
            self._done.append(edit)
            self._undone.clear()
            if self.tree.needs_sweep:
                self._sweep()
        self._just_planted = False

    def _sweep(self) -> None:
        """Free what no step can bring back. There is nothing to redo, so that is all but cuts."""
        sizes = deque(sum(map(self.tree.size, edit.cut)) for edit in self._done)
        excess = sum(sizes) - UNDO_MOTIFS
        while excess > 0:
            excess -= sizes.popleft()
            self._done.popleft()
        self.tree.sweep([branch for edit in self._done for branch in edit.cut])

    def _replay(self, edit: Edit, *, forward: bool) -> str:
        tree, (node, gain) = self.tree, edit.weighed
        with tree.lock:
            for branch in edit.cut if forward else edit.planted:
                tree.unlink(branch)
            for branch in edit.planted if forward else edit.cut:
                tree.link(branch)
            tree.weigh(node, tree.count(node) + (gain if forward else -gain))
            self.finger, tree.events = edit.fingers[forward], edit.events[forward]
        self._just_planted = False
        return edit.name
