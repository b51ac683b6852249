"""`possibles walk`: what the machine would say, as text."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import click
import orjson

from .. import printable
from ..engine.score import Layer
from ..engine.tree import Symbol
from . import options

MAX_CELLS = 10_000_000


@click.command("walk")
@options.score
@options.session
@click.option("--cells", type=click.IntRange(0, MAX_CELLS), default=64, show_default=True)
@options.seed
@options.bias
@options.as_json
def command(
    path: Path | None,
    session: str | None,
    cells: int,
    seed: int | None,
    bias: float | None,
    as_json: bool,
) -> None:
    """Print a walk of each layer's tree, a phrase a line."""
    score = options.chosen_score(path, session, bias=bias)
    if not score.motifs:
        options.say("Nothing written: an empty tree has no walk.")
    layers, walks = score.settings.layers, [islice(walk, cells) for walk in score.walks(seed)]
    if as_json:
        found = list(map(_columns, walks))
        named = [{"name": layer.name} | each for layer, each in zip(layers, found, strict=True)]
        click.echo(orjson.dumps(found[0] | ({"layers": named} if layers[1:] else {})))
        return
    for layer, spoken in zip(layers, walks, strict=True):
        if layers[1:]:
            sys.stdout.write(f"{printable(layer.name)}{' (muted)' * layer.mute}:\n")
        for phrase in _phrases(layer, spoken):
            sys.stdout.write(f"  {phrase}\n" if layers[1:] else f"{phrase}\n")
    sys.stdout.flush()


def _columns(spoken: Iterable[tuple[Symbol, bool]]) -> dict[str, object]:
    symbols, seams = [], []
    for symbol, seam in spoken:
        symbols.append(symbol)
        seams.append(seam)
    return {"symbols": symbols, "seams": seams}


def _phrases(layer: Layer, spoken: Iterable[tuple[Symbol, bool]]) -> Iterator[str]:
    words = [*("soft_" * strip.is_soft + strip.voice for strip in layer.strips), Symbol.REST.word]
    phrase = list[str]()
    for symbol, seam in spoken:
        if seam and phrase:
            yield " ".join(phrase)
            phrase.clear()
        phrase.append(words[symbol])
    if phrase:
        yield " ".join(phrase)
