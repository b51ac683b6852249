"""The tree of motifs, its two verbs, and the walk."""

from .arena import MAX_DEPTH, MAX_MOTIFS, MAX_WEIGHT, ROOT, Motifs
from .symbols import SOUNDS, Symbol
from .tree import LimitError, Tree
from .walk import walk

__all__ = [
    "MAX_DEPTH",
    "MAX_MOTIFS",
    "MAX_WEIGHT",
    "ROOT",
    "SOUNDS",
    "LimitError",
    "Motifs",
    "Symbol",
    "Tree",
    "walk",
]
