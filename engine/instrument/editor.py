"""Writing and moving about: the focused layer's hand, and the outline that it moves in."""

from collections.abc import Callable

from ..sessions import Session
from ..tree import ROOT, Motifs, Symbol
from ..tree.hand import Hand
from ..tree.outline import Outline, unfold
from ..words import counted
from .arranger import Arranger
from .sheets import Place, beyond

OVERFLOW = (
    1.3  # a tree that is only a little too long keeps a row for each motif, if each phrase fits
)


class Editor(Arranger):
    """Edits one session's score. `say` receives a line for the user."""

    def __init__(
        self, session: Session, changed: Callable[[str], None], say: Callable[[str], None]
    ) -> None:
        super().__init__(session, changed)
        self.clipboard: Motifs | None = None
        self.window_rows = 0
        self._say = say
        self._wants_runs: bool | None = None  # until the user chooses, whichever suits
        self._fitted_for: object = None

    @property
    def hand(self) -> Hand:
        return self.sheet.hand

    @property
    def finger(self) -> int:
        return self.hand.finger

    @property
    def outline(self) -> Outline:
        return self.sheet.outline

    @property
    def by_runs(self) -> bool:
        return self.outline.by_runs

    def settle(self) -> None:
        """After any change: share out the limit on motifs, and fit the rows to the window."""
        motifs, rows = self.score.motifs, self.window_rows
        suits = len(self.sheets) > 1 or 0 < OVERFLOW * rows < motifs
        suits = suits or (0 < rows < motifs and rows < self.tree.deepest(ROOT))
        by_runs = suits if self._wants_runs is None else self._wants_runs
        for sheet in self.sheets:
            sheet.tree.motifs_elsewhere = motifs - len(sheet.tree)
            sheet.outline.by_runs = by_runs
            sheet.outline.follow(sheet.hand.finger if sheet is self.sheet else ROOT)
        if rows and self._fitted_for != (fitting := (by_runs, rows, set(self.sheets))):
            self._fitted_for, bias_of = fitting, self.score.settings.bias_of
            for sheet in self.sheets:
                sheet.outline.keep_only_chosen()
            if by_runs or suits:  # by runs, the first root has a row of its own
                tops = [(sheet.outline, ROOT, bias_of(n)) for n, sheet in enumerate(self.sheets)]
                unfold(tops, rows - len(tops) + (not by_runs))

    def fit(self, rows: int) -> None:
        self.window_rows = rows
        self.settle()

    def follow_trees(self) -> None:
        """After they have changed by no hand: lift fingers out of cuts, and fit the rows again."""
        for sheet in self.sheets:
            if not sheet.tree.holds(sheet.hand.finger):
                sheet.hand.point(ROOT)
        self._fitted_for = None
        self.settle()

    def toggle_runs(self) -> None:
        self._wants_runs = not self.by_runs

    def point(self, node: int | None, layer: int | None = None) -> None:
        layer = self.focus if layer is None else layer
        if node is not None and layer < len(self.sheets) and self.sheets[layer].tree.holds(node):
            self.focus = layer
            self.hand.point(node)

    def move_layer_focus(self, way: int) -> None:
        self.focus = (self.focus + way) % len(self.sheets)

    def move_in(self) -> None:
        self.point(self.tree.heaviest(self.finger))

    def move_out(self) -> None:
        self.point(self.tree.parent(self.finger))

    def move_sibling(self, way: int) -> None:
        """To the next or previous sibling or, where there is none, row."""
        if sibling := self.outline.sibling(self.finger, way):
            self.point(sibling)
        else:
            self.move_row(way)

    def move_row(self, way: int) -> None:
        """To the cell of that row that is nearest in time."""
        here, depth = self.outline.head(self.finger), self.tree.depth(self.finger)
        if row := next(beyond(self.sheets, Place(self.focus, here), way), None):
            self.point(self.sheets[row.layer].outline.nearest(row.node, depth), row.layer)

    def move_fork(self, way: int) -> None:
        if (fork := self.outline.fork(self.finger, way)) is not None:
            self.point(fork)
            self.outline.set_open(fork)

    def fold(self) -> None:
        if (end := self.outline.end(self.finger)) != ROOT and self.outline.is_open(end):
            self.outline.set_open(end, False)
        else:
            self._unfold()

    def write(self, symbol: Symbol) -> None:
        self.hand.write(symbol)
        self.outline.set_open(self.tree.parent(self.finger))

    def vary(self, symbol: Symbol) -> None:
        self._note_growth(self.hand.vary(symbol), "That variation is there already.")

    def lighter(self) -> None:
        self._remove("cut" * bool(self.hand.lighter_cuts), self.hand.lighter)

    def delete(self) -> None:
        self._remove("cut" * self.hand.delete_cuts, self.hand.delete)

    def forget(self) -> None:
        if len(self.tree):
            self._remove("forget", self.hand.forget)
        else:
            self._say("There is nothing to forget.")

    def undo(self, *, forward: bool = False) -> None:
        sheets = self.sheets
        if not (step := self.history.redo() if forward else self.history.undo()):
            self._say(f"There is nothing to {'redo' if forward else 'undo'}.")
            return
        if self.sheets is sheets:  # or else the step has seen to the focus
            self.focus = [sheet.tree for sheet in sheets].index(step.tree)
        self._say(f"{'Redid' if forward else 'Undid'}: {step.name}.")

    def copy(self) -> None:
        self.clipboard = self.tree.copy(self.finger)
        self._say(f"Copied {counted(len(self.clipboard), 'motif')}.")

    def graft(self) -> None:
        if not self.clipboard:
            self._say("Nothing is copied yet.")
        elif new := self._note_growth(
            self.hand.graft(self.clipboard), "All of that is here already."
        ):
            self._say(f"Grafted {counted(new, 'new motif')}.")

    def _note_growth(self, motifs: int, if_none: str) -> int:
        if motifs:
            self.outline.set_open(self.tree.parent(self.finger))
            self._unfold()
        else:
            self._say(if_none)
        return motifs

    def _unfold(self) -> None:
        bias = self.score.settings.bias_of(self.focus)
        unfold([(self.outline, self.finger, bias)], self.window_rows - 1, is_chosen=True)

    def _remove(self, reason: str, act: Callable[[], None]) -> None:
        """With a reason, the state before goes into the session's history."""
        before = len(self.tree)
        if reason:
            self.session.remember(reason)
        act()
        if reason:
            self._say(f"Took away {counted(before - len(self.tree), 'motif')}. It can be undone.")
