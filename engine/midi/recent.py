"""The last bars that a player has played, kept as a tree for each layer while they are walked."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from ..score import Layer, Strip
from ..score.faces import REST, face
from ..tree import ROOT, Motifs, Tree
from ..tree.arena import READER
from .bars import NO_STRIP, STRAY_CELLS, Bytes, Deal, Placed, fill
from .voicing import NOTES_OF_VOICE, VOICE_OF_NOTE

HELD_BARS = 16
SOFT_UNDER, SOFT = 64, 45
# The drums are not known in advance, so each limb has its layer. A voice's second strip is soft.
LAYERS = tuple(
    Layer.of(name, strips)
    for name, strips in {
        "kick": [("kick", 100), ("kick", SOFT), ("cowbell", 100), ("clave", 100)],
        "snare": [("snare", 100), ("snare", SOFT), ("rim", 100), ("clap", 100)],
        "cymbals": [("hat", 85), ("open_hat", 85), ("ride", 85), ("crash", 100)],
        "toms": [("high_tom", 100), ("mid_tom", 100), ("low_tom", 100), ("pedal_hat", 85)],
    }.items()
)
STAND_INS = {"high_conga": "high_tom", "low_conga": "mid_tom", "shaker": "hat"}
ALL_STRIPS = [strip for layer in LAYERS for strip in layer.strips]
STRIP_OF = np.full((128, 128), NO_STRIP, np.uint8)  # by note and velocity
for voice, notes in NOTES_OF_VOICE.items():
    found = [n for n, strip in enumerate(ALL_STRIPS) if strip.voice == STAND_INS.get(voice, voice)]
    STRIP_OF[list(notes), SOFT_UNDER:], STRIP_OF[list(notes), :SOFT_UNDER] = found[0], found[-1]


@dataclass(eq=False)
class PlayedBar:
    """Its notes as they come, and the phrases that it has in the trees."""

    cells: int
    # Notes and velocities by cell, strayness and strip, so that a flood takes no more room.
    hits: dict[tuple[int, bool, int], tuple[int, int]] = field(default_factory=dict)
    has_ended: bool = False
    joined: Bytes | None = None

    def add(self, cell: int, late_cells: float, note: int, velocity: int) -> Strip | None:
        """Returns the strip that the note goes to, if any."""
        if (strip := int(STRIP_OF[note, velocity])) == NO_STRIP:
            return None
        self.hits[cell, abs(late_cells) > STRAY_CELLS, strip] = note, velocity
        return ALL_STRIPS[strip]

    @property
    def glyphs(self) -> str:
        """One for each cell: of the drums there, that which has the first claim."""
        glyphs = [REST.glyph] * self.cells
        by_claim = sorted(self.hits.items(), key=lambda hit: int(VOICE_OF_NOTE[hit[1][0]]))
        for (cell, _, number), _ in reversed(by_claim):
            glyphs[cell] = face(ALL_STRIPS[number].voice, ALL_STRIPS[number].velocity).glyph
        return "".join(glyphs)

    def phrases(self) -> Bytes:
        """A row of symbols for each layer."""
        cell, is_stray, strip = np.array(list(self.hits), np.uint8).reshape(-1, 3).T
        note, velocity = np.array(list(self.hits.values()), np.uint8).reshape(-1, 2).T
        notes = Placed(note, velocity, cell.astype(np.int64), is_stray.astype(np.bool_))
        return fill(notes, Deal(LAYERS, strip, VOICE_OF_NOTE[note]), 1, self.cells)[:, 0]


class RecentBars:
    """A phrase joins whole, and leaves only while no reader is halfway through it."""

    def __init__(self, cells_per_bar: int) -> None:
        self.bars: deque[PlayedBar] = deque()
        # Readers keep their place in the bar on these rests, which leave when the first bar joins.
        self._rests: Bytes | None = PlayedBar(cells_per_bar).phrases()
        self.trees = [Tree(_motifs(rests)) for rests in self._rests]
        self._leaving: list[tuple[Tree, Bytes]] = []

    def join(self, bar: PlayedBar) -> None:
        """Learn a bar that has ended. Joined again, it takes the place of what it was."""
        if not bar.hits or (bar.joined is not None and bar not in self.bars):
            return
        old, bar.joined = bar.joined, bar.phrases()
        for tree, phrase in zip(self.trees, bar.joined, strict=True):
            with tree.lock:
                for node in (known := _along(tree, phrase)):
                    tree.bump(node)
                if len(known) < len(phrase):
                    tree.merge([ROOT, *known][-1], _motifs(phrase[len(known) :]))
                tree.events += bar.cells * (old is None)
        if old is None:
            self.bars.append(bar)
        self._retire(old)
        self._retire(self._rests)
        self._rests = None
        if len(self.bars) > HELD_BARS:
            self._retire(self.bars.popleft().joined)

    def tidy(self) -> bool:
        """Take out the phrases that are due to go and can. Returns whether any did."""
        before = len(self._leaving)
        self._leaving = [each for each in self._leaving if not _take_out(*each, waits=True)]
        return len(self._leaving) < before

    def close(self) -> None:
        """Leave exactly the bars that are held."""
        self._retire(self._rests)
        leaving, self._rests, self._leaving = self._leaving, None, []
        for each in leaving:
            _take_out(*each, waits=False)

    def _retire(self, phrases: Bytes | None) -> None:
        if phrases is not None:
            self._leaving += zip(self.trees, phrases, strict=True)


def _motifs(phrase: Bytes) -> Motifs:
    above = np.arange(-1, len(phrase), dtype=np.int32).clip(ROOT)
    return Motifs(above, np.insert(phrase, 0, 0).astype(np.int8), np.ones_like(above))


def _along(tree: Tree, phrase: Bytes) -> list[int]:
    """The nodes of as much of the phrase as the tree has."""
    nodes = [ROOT]
    for symbol in phrase.tolist():
        if not (child := tree.child(nodes[-1], symbol)):
            break
        nodes.append(child)
    return nodes[1:]


def _take_out(tree: Tree, phrase: Bytes, *, waits: bool) -> bool:
    """One pass less along a phrase. A reader that was cut off would go home in mid-bar."""
    nodes = _along(tree, phrase)
    alone = [node for node in nodes if tree.count(node) == 1]
    if waits and int(tree.handle[READER]) in alone[:-1]:
        return False
    with tree.lock:
        tree.unlink(*alone[:1])
        for node in nodes[: len(nodes) - len(alone)]:
            tree.drop(node)
        if tree.needs_sweep:
            tree.sweep([])
    return True
