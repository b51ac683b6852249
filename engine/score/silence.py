"""Why a score makes no sound, in a player's words."""

from collections.abc import Collection, Iterator

from ...dsp.voices import VOICES
from ..tree import ROOT, Symbol, Tree
from .score import Score
from .settings import Layer


def why_silent(score: Score, struck: Collection[tuple[int, Symbol]], span: str = "") -> str | None:
    """None if a symbol that can occur, given with its layer, is heard.

    `span` says where, as " in this bar".
    """
    layers = score.settings.layers
    sounds = [(layers[layer], symbol) for layer, symbol in sorted(struck) if symbol != Symbol.REST]
    if not score.motifs:
        return f"nothing is written in {'any layer' if layers[1:] else 'the tree'}"
    if any(layer.level(symbol) for layer, symbol in sounds):
        return None if score.settings.master else "the master is at 0"
    if all(layer.mute for layer in layers):
        return f"{'every' if layers[1:] else 'the'} layer is muted"
    if all(strip.mute for layer in layers for strip in layer.strips):
        return "every strip is muted"
    if all(map(_is_all_rests, score.trees)):
        return "only rests are written"
    if not sounds:
        return f"the walk finds only rests{span}"
    return f"{''.join(_causes(sounds))}and nothing else plays{span}"


def _causes(sounds: Collection[tuple[Layer, Symbol]]) -> Iterator[str]:
    muted = [f"{layer.name} layer" for layer, _ in sounds if layer.mute]
    strips = [layer.strips[symbol] for layer, symbol in sounds if not layer.mute]
    muted += [VOICES[strip.voice].label for strip in strips if strip.mute]
    down = [VOICES[strip.voice].label for strip in strips if not strip.mute]
    for names, shut in (muted, "muted"), (down, "at level 0"):
        if words := list(dict.fromkeys(names)):
            yield f"the {' and '.join(words)} {'are' if words[1:] else 'is'} {shut}, "


def _is_all_rests(tree: Tree) -> bool:
    node = ROOT
    while rest := tree.child(node, Symbol.REST):
        node = rest
    return tree.depth(node) == len(tree)
