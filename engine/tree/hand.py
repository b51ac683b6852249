"""The hand: a finger on a tree, and the edits that it makes there. Each is one step of undo."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ... import PossiblesError
from .arena import ROOT, Motifs
from .history import History, Step
from .symbols import Symbol
from .tree import Tree


class EditError(PossiblesError):
    """An edit that has no meaning where the finger is."""


class Hand:
    def __init__(self, tree: Tree, history: History | None = None) -> None:
        self.tree, self.history = tree, history or History()
        self.finger = ROOT
        self._planted: Step | None = None  # if the last act was to plant

    def point(self, node: int) -> None:
        self.finger, self._planted = node, None

    def write(self, symbol: Symbol) -> None:
        """Make `symbol` exist under the finger and step into it."""
        if known := self.tree.child(self.finger, symbol):
            self.point(known)
            return
        with self._step("write") as step:
            self.finger = self.tree.plant(self.finger, symbol)
            self._note_new(step, [self.finger])
        self._planted = step

    def step_back(self) -> None:
        """Go to the parent, taking the branch away only if it has just been planted."""
        if self._planted and self._planted is self.history.last:
            self._cut("step back", [self.finger])
        else:
            self.point(self.tree.parent(self.finger))

    def heavier(self) -> None:
        self._weigh("heavier", {self._branch(): 1})

    @property
    def lighter_cuts(self) -> int:
        """How many motifs the next `lighter` would cut."""
        return self.tree.size(self.finger) if self.tree.count(self.finger) == 1 else 0

    def lighter(self) -> None:
        if self.lighter_cuts:
            self._cut("cut", [self.finger])
        else:
            self._weigh("lighter", {self._branch(): -1})

    @property
    def phrase(self) -> list[int]:
        """The nodes down to the finger, and on by the heaviest branches."""
        nodes = [ROOT, *self.tree.path(self.finger)]
        while node := self.tree.heaviest(nodes[-1]):
            nodes.append(node)
        return nodes[1:]

    def weigh_phrase(self, way: int) -> None:
        """By `way`, 1 or -1, at each fork. Where that would cut, the siblings rise instead."""
        gains: dict[int, int] = {}
        for node in self.phrase:
            if siblings := self.tree.siblings(node):
                gains |= {node: way} if self.tree.count(node) + way else dict.fromkeys(siblings, 1)
        if not gains:
            raise EditError("This phrase has no fork, so it is certain already.")
        self._weigh(f"{'heavier' if way > 0 else 'lighter'} phrase", gains)

    def forget(self) -> None:
        if len(self.tree):
            self._cut("forget", self.tree.children(ROOT), events=0)

    def graft(self, branch: Motifs) -> int:
        """Hang a copied branch under the finger; what is there keeps its weight.

        `branch` starts with a root that stands for the finger. Returns how many motifs are new.
        """
        before = len(self.tree)
        with self._step("graft") as step:
            self._note_new(step, self.tree.merge(self.finger, branch))
        return len(self.tree) - before

    def change(self, symbol: Symbol) -> None:
        """Give the finger's cell another symbol. Its weight and all under it stay."""
        tree, node = self.tree, self._branch()
        if tree.child(tree.parent(node), symbol) not in (None, node):
            raise EditError("A sibling has that symbol already.")
        if (old := tree.symbol(node)) != symbol:
            with self._step("change") as step:
                step.make(partial(tree.relabel, node, symbol), partial(tree.relabel, node, old))

    def vary(self, symbol: Symbol) -> int:
        """Step to a sibling with that symbol, under which is a copy of all under the finger."""
        tree, node = self.tree, self._branch()
        branch, parent, before = tree.copy(node), tree.parent(node), len(tree)
        branch.symbol[1], branch.count[1] = symbol, 1
        with self._step("vary") as step:
            self._note_new(step, tree.merge(parent, branch))
            self.finger = tree.plant(parent, symbol)
        return len(tree) - before

    def insert(self, symbol: Symbol) -> None:
        """Put a cell after the finger's, above its branches, and step into it."""
        tree, branches = self.tree, self.tree.children(self.finger)
        tree.check_room(motifs=1, depth=tree.deepest(self.finger) + 1)
        with self._step("insert") as step:
            self.finger = node = tree.sprout(self.finger, symbol)
            step.make(partial(tree.splice_in, node, 1, branches), partial(tree.splice_out, node))

    @property
    def delete_cuts(self) -> bool:
        """Whether the next `delete` would end a phrase's existence, and not just shorten it."""
        return self.tree.size(self.finger) == 1 and bool(self.tree.siblings(self.finger))

    def delete(self) -> None:
        """Take the finger's cell out. Its branches move up, and an only child takes its weight."""
        tree, node = self.tree, self._branch()
        if self.delete_cuts:
            self._cut("cut", [node])
            return
        branches, siblings, count = tree.children(node), tree.siblings(node), tree.count(node)
        if siblings and branches[1:]:
            raise EditError("This cell has both siblings and a fork, whose weights cannot mix.")
        if set(map(tree.symbol, branches)) & set(map(tree.symbol, siblings)):
            raise EditError("Without this cell, two equal symbols would be siblings.")
        with self._step("delete") as step:
            step.cut.append(node)
            self.finger = branches[0] if len(branches) == 1 else tree.parent(node)
            was = tree.count(self.finger)
            heir = partial(tree.weigh, self.finger)
            if len(branches) == 1:  # first, so that it never meets its new siblings with the old
                step.make(partial(heir, count), partial(heir, was))
            step.make(
                partial(tree.splice_out, node), partial(tree.splice_in, node, count, branches)
            )

    def _branch(self) -> int:
        if self.finger == ROOT:
            raise EditError("The root has no weight and no cell: move the finger onto one first.")
        return self.finger

    def _weigh(self, name: str, gains: dict[int, int]) -> None:
        with self._step(name) as step:
            for node, gain in gains.items():
                weigh, count = partial(self.tree.weigh, node), self.tree.count(node)
                step.make(partial(weigh, count + gain), partial(weigh, count))

    def _note_new(self, step: Step, tops: list[int]) -> None:
        if tops:
            step.changes.append((partial(self.tree.link, *tops), partial(self.tree.unlink, *tops)))

    def _cut(self, name: str, siblings: list[int], events: int | None = None) -> None:
        tree = self.tree
        with self._step(name) as step:
            step.cut, step.held_motifs = siblings, sum(map(tree.size, siblings))
            step.make(partial(tree.unlink, *siblings), partial(tree.link, *siblings))
            if events is not None:
                count = partial(setattr, tree, "events")
                step.make(partial(count, events), partial(count, tree.events))
            self.finger = tree.parent(siblings[0])

    @contextmanager
    def _step(self, name: str) -> Iterator[Step]:
        step, before, self._planted = Step(name, self.tree), self.finger, None
        with self.tree.lock:  # an autosave sees all of an edit or none of it
            try:
                yield step
            except PossiblesError:
                step.undo()
                raise
        if step.changes:
            step.changes.append((partial(self.point, self.finger), partial(self.point, before)))
            self.history.add(step)
