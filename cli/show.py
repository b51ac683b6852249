"""`possibles show`: the outline, as text."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from ..engine.score import Score, score_bytes
from ..engine.tree import ROOT
from ..engine.tree.odds import percent, statistics
from ..engine.tree.outline import Outline, rail
from ..engine.tree.symbols import SYMBOLS
from ..engine.words import counted, leaning
from . import options

HEADINGS = f"{'weight':>9} {'odds':>5} {'phrase':>6}  root\n"


@click.command("show")
@options.score
@options.session
@options.bias
@options.as_json
def command(path: Path | None, session: str | None, bias: float | None, as_json: bool) -> None:
    """Print the tree with its odds, or as a score file."""
    score = options.chosen_score(path, session, bias=bias)
    if as_json:
        sys.stdout.buffer.write(score_bytes(score, None))
    else:
        sys.stdout.writelines(_lines(score))


def _lines(score: Score) -> Iterator[str]:
    tree, settings = score.tree, score.settings
    yield (
        f"{counted(len(tree), 'motif')}, {settings.bpm:g} bpm, "
        f"bias {settings.bias:+.2f} ({leaning(settings.bias)}), "
        f"{settings.cells_per_beat} cells a beat and {settings.cells_per_bar} a bar\n"
    )
    if not (figures := statistics(tree, settings.bias, settings.cells_per_bar)):
        return
    shares = ", ".join(f"{s.word} {percent(figures.shares[s])}" for s in SYMBOLS)
    yield f"{figures.phrase_cells:.1f} cells a phrase, "
    yield f"{percent(figures.on_bar)} end on a bar line\n{shares}\n\n{HEADINGS}"
    names = [f"{symbol.glyph} {symbol.word}" for symbol in SYMBOLS]
    indents = [""]  # by depth, what stands to the left of a row there
    rows = Outline(tree).rows(ROOT, settings.bias)
    next(rows)
    for row in rows:
        depth = len(row.rails)
        indents[depth:] = [f"{indents[depth - 1]}{rail(row.rails[-1])} "]
        phrase = percent(row.reach) if tree.size(row.node) == 1 else ""
        yield (
            f"{tree.count(row.node):>9} {percent(row.odds):>5} {phrase:>6}  "
            f"{indents[depth - 1]}{row.edge}{names[tree.symbol(row.node)]}\n"
        )
