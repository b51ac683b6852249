"""`possibles learn`: grow a score from performances."""

import re
from pathlib import Path
from typing import Any

import click

from ..engine import midi
from ..engine.files import check_writable
from ..engine.midi.growing import PARSES
from ..engine.midi.hits import EVERY_BAR, Span
from ..engine.midi.learning import GRIDS, learn
from ..engine.render import encoding
from ..engine.score import write_score
from . import options

PATH = click.Path(path_type=Path)


def _span(_context: click.Context, _option: click.Parameter, text: str | None) -> Span:
    """Either end may be left out."""
    if found := re.fullmatch(r"(\d{0,9}):(\d{0,9})", ":" if text is None else text.strip()):
        first, last = int(found[1] or EVERY_BAR[0]), int(found[2] or EVERY_BAR[1])
        if 1 <= first <= last:
            return first, last
    raise click.BadParameter("give the first and last bar, counted from 1, such as 17:24")


@click.command("learn")
@click.argument("paths", metavar="MIDI...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", metavar="SCORE", required=True, type=PATH, help="Where to save it.")
@click.option(
    "--grid",
    type=click.Choice(list(GRIDS)),
    help="Eighths, triplets or sixteenths.  [default: what the part needs]",
)
@click.option(
    "--parse",
    type=click.Choice(list(PARSES)),
    default="bars",
    show_default=True,
    help="A phrase for each bar, or Assayag and Dubnov's incremental parse.",
)
@click.option(
    "--channel",
    "channels",
    metavar="N",
    multiple=True,
    type=click.IntRange(1, 16),
    help="A channel with drums; repeat it for several.  [default: 10, and the file's kits]",
)
@click.option("--one-layer", is_flag=True, help="One tree of four sounds, for the browser.")
@click.option(
    "--top", metavar="N", type=click.IntRange(1), help="Keep each layer's N most played bars."
)
@click.option(
    "--bars", metavar="FROM:TO", callback=_span, help="Learn only these bars, such as 17:24."
)
@click.option(
    "--downbeat",
    metavar="BEATS",
    type=options.Between(0, 1_000_000),
    help="How many quarter notes into the file bar 1 starts.",
)
@options.force
def command(paths: tuple[Path, ...], output: Path, force: bool, **choices: Any) -> None:
    """Grow a score from the drum parts of MIDI files."""
    if output.suffix.lower() in (*midi.SUFFIXES, *encoding.SUFFIXES):
        raise click.UsageError(f"-o names the score to write, such as {output.stem}.json")
    check_writable(output, force=force)
    learnt = learn(paths, **choices)
    write_score(learnt.score, output)
    for notice in learnt.report.notices:
        options.say(notice)
    click.echo("\n".join(learnt.report.lines))
