"""Arguments and options that several commands share."""

import math
import sys
from pathlib import Path
from typing import Any

import click

from .. import printable
from ..engine.score import RANGES, Score, read_score


class Between(click.FloatRange):
    """A range that NaN cannot slip through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail(f"{value} is not a number.", param, ctx) if math.isnan(number) else number


score = click.argument("path", metavar="[SCORE]", required=False, type=click.Path(path_type=Path))
session = click.option("--session", metavar="NAME", help="The session to use.  [default: default]")
bias = click.option("--bias", type=Between(*RANGES["bias"]), help="Replace the score's bias.")
seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), help="Make the walk repeatable.")
force = click.option("--force", is_flag=True, help="Replace an existing file.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def say(message: object) -> None:
    """Tell the user something that is not a result."""
    click.echo(printable(message), sys.stderr, err=True)  # not click's own stream: see `main._fail`


def check_one_score(path: Path | None, session: str | None) -> None:
    if path and session:
        raise click.UsageError("give a score file or --session, not both")


def session_score(name: str | None) -> Score:
    from ..engine.sessions import find_score  # late, since a file needs none of it

    return find_score(None, name)


def chosen_score(path: Path | None, session: str | None, **overrides: float | None) -> Score:
    """The score that a reading command was pointed at, with settings that its flags replace."""
    check_one_score(path, session)
    found = read_score(path) if path else session_score(session)
    for notice in found.notices:
        say(notice)
    for name, value in overrides.items():
        if value is not None:
            found.settings = found.settings.set(name, value)
    own = [layer.name for layer in found.settings.layers if layer.bias is not None]
    if own and overrides.get("bias") is not None:
        say(f"--bias leaves alone a layer with a bias of its own: {', '.join(own)}.")
    return found
