"""`possibles learn`: grow a tree from performances."""

from pathlib import Path

import click

from ..engine import midi
from ..engine.files import check_writable
from ..engine.midi.growing import PARSES
from ..engine.midi.learning import GRIDS, learn
from ..engine.render import encoding
from ..engine.score import write_score
from . import options

PATH = click.Path(path_type=Path)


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
    "--channel", metavar="N", type=click.IntRange(1, 16), help="The drums' channel.  [default: 10]"
)
@options.force
def command(
    paths: tuple[Path, ...],
    output: Path,
    grid: int | None,
    parse: str,
    channel: int | None,
    force: bool,
) -> None:
    """Grow a tree from the drum parts of MIDI files."""
    if output.suffix.lower() in (*midi.SUFFIXES, *encoding.SUFFIXES):
        raise click.UsageError(f"-o names the score to write, such as {output.stem}.json")
    check_writable(output, force=force)
    learnt = learn(paths, grid=grid, parse=parse, channel=channel)
    write_score(learnt.score, output)
    for notice in learnt.report.notices:
        options.say(notice)
    click.echo("\n".join(learnt.report.lines))
