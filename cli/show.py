"""`possibles show`: the outline, as text."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from .. import printable
from ..engine.score import Score, score_bytes
from ..engine.score.faces import faces
from ..engine.tree import ROOT
from ..engine.tree.odds import percent, statistics
from ..engine.tree.outline import Outline, rail
from ..engine.words import counted, leaning, ruler
from . import options

HEADINGS = f"{'weight':>9} {'odds':>5} {'phrase':>6}  "


@click.command("show")
@options.score
@options.session
@options.bias
@click.option(
    "--runs/--motifs",
    "by_runs",
    default=None,
    help="A row for each run, or each motif.  [default: runs, with several layers]",
)
@options.as_json
def command(
    path: Path | None, session: str | None, bias: float | None, by_runs: bool | None, as_json: bool
) -> None:
    """Print the tree with its odds, or as a score file."""
    score = options.chosen_score(path, session, bias=bias)
    if as_json:
        sys.stdout.buffer.write(score_bytes(score, None))
        return
    settings, is_layered = score.settings, len(score.trees) > 1
    sys.stdout.write(
        f"{counted(score.motifs, 'motif')}, {settings.bpm:g} bpm, {_bias(settings.bias)}, "
        f"{settings.cells_per_beat} cells a beat and {settings.cells_per_bar} a bar\n"
    )
    for number, layer in enumerate(settings.layers):
        if is_layered or layer.mute or layer.bias is not None:
            facts = [counted(len(score.trees[number]), "motif"), *["muted"] * layer.mute]
            facts += [] if layer.bias is None else [_bias(layer.bias)]
            sys.stdout.write(f"\n{printable(layer.name)}: {', '.join(facts)}\n")
        sys.stdout.writelines(_lines(score, number, is_layered if by_runs is None else by_runs))


def _bias(bias: float) -> str:
    return f"bias {bias:+.2f} ({leaning(bias)})"


def _lines(score: Score, layer: int, by_runs: bool) -> Iterator[str]:
    tree, settings, bias = score.trees[layer], score.settings, score.settings.bias_of(layer)
    if not (figures := statistics(tree, bias, settings.cells_per_bar)):
        return
    looks = faces(settings.layers[layer])
    shares = ", ".join(
        f"{look.glyph} " * by_runs + f"{look.label} {percent(share)}"
        for look, share in zip(looks, figures.shares, strict=True)
    )
    yield f"{figures.phrase_cells:.1f} cells a phrase, "
    yield f"{percent(figures.on_bar)} keep to the bar\n{shares}\n\n{HEADINGS}"
    grid = settings.cells_per_beat, settings.cells_per_bar
    yield f"  {' '.join(ruler(range(tree.deepest(ROOT)), *grid))}\n" if by_runs else "root\n"
    names = [look.glyph if by_runs else f"{look.glyph} {look.label}" for look in looks]
    for row in Outline(tree, by_runs=by_runs).rows(ROOT, bias):
        cells = " ".join([names[tree.symbol(node)] for node in row.nodes if node != ROOT])
        phrase, rails = percent(row.reach) if tree.size(row.nodes[-1]) == 1 else "", ""
        for depth, odds in row.rails:
            rails = rails.ljust(2 * depth - 2) + rail(odds)
        if row.depth:
            weight = f"{tree.count(row.head):>9} {percent(row.odds):>5}"
            yield f"{weight} {phrase:>6}  {rails:{2 * row.depth - 2 or ''}}{row.edge}{cells}\n"
        elif cells:
            yield f"{phrase:>22}    {cells}\n"
