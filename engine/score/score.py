"""A score: what persists. The walk is a performance of it, and does not."""

from dataclasses import dataclass, field

from ..tree import Tree
from .settings import Settings


@dataclass
class Score:
    tree: Tree = field(default_factory=Tree)
    settings: Settings = field(default_factory=Settings)
    notices: list[str] = field(default_factory=list)  # what its reader had to mend or leave out
