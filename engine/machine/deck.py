"""A score made ready for the machine: its live trees, its controls and its voices."""

import threading
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ...analysis.kernels import ANALYSIS_KERNELS
from ...dsp.machine_code import fence
from ..kit import LoadedVoice, load_voice
from ..kit.kit import Kit, strips_of, with_kit
from ..score import Layer, Score, Settings
from ..tree import Tree
from .compiling import load_kernels
from .layout import DECK, SEATS
from .plan import Plan, Seated, Table, make_plan

Source = tuple[str, Path | None]  # a strip's voice and sample
Held: TypeAlias = "Deck | Plan | Table"

_serials = count(1)


class Deck:
    """`dry` leaves out the master chain. `solo` sounds one voice, which the others still choke.

    A `kit` is heard in place of the score's own samples, from the next `update` after a change.
    """

    def __init__(
        self, score: Score, *, dry: bool = False, solo: str | None = None, kit: Kit | None = None
    ) -> None:
        self.serial, self.kit = next(_serials), kit or {}
        self.notices: list[str] = []  # samples that could not be used, each said once
        self.rate = 0  # that its voices are wanted at
        self._replaced: deque[Held] = deque(maxlen=0)
        self._layers: dict[int, Layer] = {}
        self._dry, self._solo = dry, solo
        self._lock = threading.Lock()  # never held while a file is read
        self._printed: dict[Source, Table] = {}
        self._reading: list[Source] = []
        self._plan = Plan(np.zeros(0, DECK), [])
        self._record = np.zeros(1, DECK)
        self.address: int = self._record.ctypes.data
        self.update(score.settings, score.trees)

    @property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(layer.tree for layer in self._plan.layers)

    @property
    def tables(self) -> set[Table]:
        return {table for layer in self._plan.layers for table in layer.tables if table}

    @property
    def needs_load(self) -> bool:
        """Whether any strip's voice or sample has yet to be printed."""
        with self._lock:
            return any(source not in self._printed for source in self._sources())

    def voice(self, layer: int, symbol: int) -> LoadedVoice | None:
        """What that strip sounds now."""
        table = self._plan.layers[layer].tables[symbol]
        return table.voice if table else None

    def update(self, settings: Settings, trees: Iterable[Tree] | None = None) -> None:
        """Follow any change, all at once. Until `load`, a strip keeps the sound it had, if any."""
        with self._lock:
            layers, settings = self._plan.layers, with_kit(settings, self.kit)
            self._publish(settings, layers if trees is None else _seat(list(trees), layers))

    def load(self, rate: int | None = None, *, patient: bool = True) -> None:
        """Print the voices, which takes a while. Each is heard as soon as it is ready.

        A sample that another thread is reading comes last or, unless `patient`, is left to it.
        """
        with self._lock:
            self.rate = rate or self.rate
            sources = self._sources()
            busy = [source for source in sources if source[1] and source in self._reading]
        free = sorted((s for s in sources if s not in busy), key=lambda source: bool(source[1]))
        for source in free + busy * patient:
            while self.rate and not self._print(source, self.rate):
                pass

    def report_to(self, replaced: deque[Held], layers: dict[int, Layer]) -> None:
        """For its machine, which keeps what the callback may be reading, and each tree's layer."""
        with self._lock:
            self._replaced, self._layers = replaced, layers
            self._note_layers()

    def _note_layers(self) -> None:
        for tree, layer in zip(self.trees, self.settings.layers, strict=True):
            self._layers[tree.serial] = layer

    def _print(self, source: Source, rate: int) -> bool:
        """False if another rate has been asked for meanwhile."""
        self._reading.append(source)
        try:
            if source[1]:
                load_kernels(ANALYSIS_KERNELS)  # which measure a sample
            voice = load_voice(*source, rate)
        finally:
            self._reading.remove(source)
        with self._lock:
            if rate != self.rate:
                return False
            old = self._printed.get(source)
            if source in self._sources() and not (old and old.voice is voice):
                if voice.trouble and all(voice.trouble != t.voice.trouble for t in self.tables):
                    self.notices.append(voice.trouble)
                self._printed[source] = Table(voice, rate)
                self._publish(self.settings, self._plan.layers)
            return True

    def _sources(self) -> list[Source]:
        return list(dict.fromkeys((s.voice, s.sample) for _, s in strips_of(self.settings)))

    def _publish(self, settings: Settings, layers: Sequence[Seated]) -> None:
        """A plan is never changed: the callback gets a new one, by a single store."""
        if len(layers) != len(settings.layers):
            raise ValueError("a deck has one tree for each layer")
        voiced = []
        for layer, seated in zip(settings.layers, layers, strict=True):
            pairs = zip(layer.strips, seated.tables, strict=True)
            tables = tuple(self._printed.get((s.voice, s.sample), had) for s, had in pairs)
            voiced.append(replace(seated, tables=tables))
        plan = make_plan(self.serial, settings, voiced, dry=self._dry, solo=self._solo)
        old, old_tables = self._plan, self.tables
        self._plan, self.settings = plan, settings
        self._note_layers()
        fence()
        self._record["plan"] = plan.record.ctypes.data
        tables_kept = self.tables
        self._replaced.extend([old, *old_tables - tables_kept])
        self._printed = {source: t for source, t in self._printed.items() if t in tables_kept}


def _seat(trees: list[Tree], before: Sequence[Seated]) -> list[Seated]:
    """A tree that was here keeps its seat, and a new one takes the first that is free."""
    if not 1 <= len(trees) <= SEATS:
        raise ValueError(f"a deck has 1 to {SEATS} layers")
    known = {layer.tree: layer for layer in before}
    kept = [known.pop(tree, None) for tree in trees]
    free = iter(sorted(set(range(SEATS)) - {layer.seat for layer in kept if layer}))
    return [
        layer or Seated(tree, next(free), next(_serials))
        for tree, layer in zip(trees, kept, strict=True)
    ]
