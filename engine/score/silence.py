"""Why a score makes no sound, in a player's words."""

from collections.abc import Collection

from ..tree import ROOT, SOUNDS, Symbol, Tree
from .score import Score


def why_silent(score: Score, struck: Collection[Symbol], span: str = "") -> str | None:
    """None if one of the symbols that can occur is heard. `span` says where, as " in this bar"."""
    strips, sounds = score.settings.strips, [sound for sound in SOUNDS if sound in struck]
    if not len(score.tree):
        return "nothing is written in the tree"
    if any(strips[sound].level for sound in sounds):
        return None if score.settings.master else "the master is at 0"
    if all(strips[sound].mute for sound in SOUNDS):
        return "every strip is muted"
    if _is_all_rests(score.tree):
        return "only rests are written"
    if not sounds:
        return f"the walk finds only rests{span}"
    causes = ""
    for mute, shut in (True, "muted"), (False, "at level 0"):
        if words := [sound.word for sound in sounds if strips[sound].mute == mute]:
            causes += f"the {' and '.join(words)} {'are' if words[1:] else 'is'} {shut}, "
    return f"{causes}and nothing else plays{span}"


def _is_all_rests(tree: Tree) -> bool:
    node = ROOT
    while rest := tree.child(node, Symbol.REST):
        node = rest
    return tree.depth(node) == len(tree)
