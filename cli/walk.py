"""`possibles walk`: what the machine would say, as text."""

import sys
from itertools import islice
from pathlib import Path

import click
import orjson

from ..engine.tree import walk
from ..engine.tree.symbols import SYMBOLS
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
    """Print a walk of the tree, a phrase a line."""
    score = options.chosen_score(path, session, bias=bias)
    if not len(score.tree):
        options.say("Nothing written: an empty tree has no walk.")
    spoken = islice(walk(score.tree, score.settings.bias, seed), cells)
    if as_json:
        symbols, seams = [], []
        for symbol, seam in spoken:
            symbols.append(symbol)
            seams.append(seam)
        click.echo(orjson.dumps({"symbols": symbols, "seams": seams}))
        return
    words, phrase = [symbol.word for symbol in SYMBOLS], list[str]()
    for symbol, seam in spoken:
        if seam and phrase:
            sys.stdout.write(" ".join(phrase) + "\n")
            phrase.clear()
        phrase.append(words[symbol])
    if phrase:
        click.echo(" ".join(phrase))
