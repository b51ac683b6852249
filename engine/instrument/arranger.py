"""A score's layers and settings, changed in steps that can be undone."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from ..kit.kit import Changes, changed
from ..score import MAX_LAYERS, Layer, Score
from ..sessions import Session
from ..tree import ROOT, Tree
from ..tree.arena import with_rests
from ..tree.hand import EditError
from ..tree.history import History, Step
from .sheets import Sheet

SOFT = 55
STRIP_SETS = {
    "cymbals": [("hat", 100), ("hat", SOFT), ("open_hat", 100), ("ride", 100)],
    "hands": [("snare", 100), ("snare", SOFT), ("clap", 100), ("rim", 100)],
    "toms": [("high_tom", 100), ("mid_tom", 100), ("low_tom", 100), ("low_tom", SOFT)],
    "percussion": [("high_conga", 100), ("low_conga", 100), ("clave", 100), ("shaker", 100)],
    "drums": [],
}
NEW_LAYERS = [Layer.of(name, strips) for name, strips in STRIP_SETS.items()]


class Arranger:
    """`changed` is called after each change, with the setting's name if it was one."""

    def __init__(self, session: Session, changed: Callable[[str], None]) -> None:
        self.session, self.history, self._changed = session, History(), changed
        layers = zip(self.score.trees, self.score.settings.layers, strict=True)
        self.sheets = tuple(Sheet.of(tree, layer, self.history) for tree, layer in layers)
        self.focus = 0  # the layer that has the finger
        self._lock = threading.RLock()  # a remote control may `set` from another thread
        self._moving: tuple[object, Any, Step] | None = None  # a control, its old value, its step

    @property
    def score(self) -> Score:
        return self.session.score

    @property
    def sheet(self) -> Sheet:
        return self.sheets[self.focus]

    @property
    def tree(self) -> Tree:
        return self.sheet.tree

    @property
    def layer(self) -> Layer:
        return self.score.settings.layers[self.focus]

    def set(self, name: str, value: Any, symbol: int | None, sheet: Sheet | None) -> None:
        with self._lock:
            if sheet is None or sheet in self.sheets:
                layer = self.sheets.index(sheet) if sheet else None
                self.score.settings = self.score.settings.set(name, value, symbol, layer)
                self._changed(name)

    def edit(self, name: str, value: Any, symbol: int | None, sheet: Sheet | None) -> None:
        """`set` as a step. Moves of one control in a row are one step, or none if they cancel."""
        where = symbol, self.sheets.index(sheet) if sheet else None
        old = self.score.settings.get(name, *where)
        self.set(name, value, symbol, sheet)
        if (new := self.score.settings.get(name, *where)) == old:
            return
        if self._moving and self._moving[::2] == ((name, symbol, sheet), self.history.last):
            old = self._moving[1]
            self.history.done.pop()
        if new != old:
            step = Step(name, (sheet or self.sheet).tree)
            move = partial(self.set, name, symbol=symbol, sheet=sheet)
            step.changes.append((partial(move, new), partial(move, old)))
            self.history.add(step)
            self._moving = (name, symbol, sheet), old, step

    def edit_strips(self, name: str, changes: Changes) -> None:
        """Change any number of things about any strips, at once and as one step."""
        get = self.score.settings.get
        old = {(n, s): {key: get(key, s, n) for key in new} for (n, s), new in changes.items()}
        if old != changes:
            step = Step(name, self.tree)
            step.make(partial(self._set_strips, changes), partial(self._set_strips, old))
            self.history.add(step)

    def _set_strips(self, changes: Changes) -> None:
        with self._lock:
            self.score.settings = changed(self.score.settings, changes)
            self._changed("voice")

    def add_layer(self, layer: Layer, tree: Tree | None = None) -> None:
        if len(self.sheets) == MAX_LAYERS:
            raise EditError(f"A score has at most {MAX_LAYERS} layers.")
        names = (layer.name if n == 1 else f"{layer.name[:20]} {n}" for n in count(1))
        taken = {other.name for other in self.score.settings.layers}
        named = replace(layer, name=next(name for name in names if name not in taken))
        sheet = Sheet.of(Tree() if tree is None else tree, named, self.history)
        self._rearrange("new layer", [*self.sheets, sheet], len(self.sheets))

    def copy_layer(self) -> None:
        self.tree.check_room(motifs=len(self.tree), depth=0)
        self.add_layer(self.layer, Tree(self.tree.motifs(), self.tree.events))

    def remove_layer(self) -> None:
        if len(self.sheets) == 1:
            raise EditError("A score keeps one layer. Forget its tree to empty it.")
        self.session.remember("remove layer")
        others = [sheet for sheet in self.sheets if sheet is not self.sheet]
        self._rearrange("remove layer", others, min(self.focus, len(others) - 1))

    def move_layer(self, way: int) -> None:
        if 0 <= (to := self.focus + way) < len(sheets := list(self.sheets)):
            sheets.insert(to, sheets.pop(self.focus))
            self._rearrange("move layer", sheets, to)

    def set_grid(self, cells_per_beat: int, cells_per_bar: int, adds_rests: bool = False) -> None:
        """With a rest after every cell, a grid that is twice as fine plays at the same speed."""
        sheets = list(self.sheets)
        if adds_rests:
            deepest = max(sheet.tree.deepest(ROOT) for sheet in sheets)
            self.tree.check_room(motifs=self.score.motifs, depth=2 * deepest)
            for n, layer in enumerate(self.score.settings.layers):
                tree = Tree(with_rests(sheets[n].tree.motifs()), sheets[n].tree.events)
                sheets[n] = Sheet.of(tree, layer, self.history)
        grid = {"cells_per_beat": cells_per_beat, "cells_per_bar": cells_per_bar}
        self._rearrange("grid", sheets, self.focus, grid)

    def _rearrange(
        self, name: str, sheets: Sequence[Sheet], focus: int, grid: dict[str, int] | None = None
    ) -> None:
        old_grid = {key: self.score.settings.get(key) for key in grid or ()}
        step = Step(name, self.tree)
        step.held_motifs = sum(len(old.tree) for old in self.sheets if old not in sheets)
        step.make(
            partial(self._show, tuple(sheets), focus, grid or {}),
            partial(self._show, self.sheets, self.focus, old_grid),
        )
        self.history.add(step)

    def _show(self, sheets: tuple[Sheet, ...], focus: int, grid: dict[str, Any]) -> None:
        with self._lock:
            for sheet, layer in zip(self.sheets, self.score.settings.layers, strict=True):
                sheet.layer = layer
            settings = replace(self.score.settings, layers=tuple(t.layer for t in sheets), **grid)
            self.score.replace((sheet.tree for sheet in sheets), settings)
            self.sheets, self.focus = sheets, focus
            self._changed("")
