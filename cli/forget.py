"""`possibles forget`: empty a session's trees."""

import shlex

import click

from ..engine import sessions
from ..engine.words import counted
from . import options


@click.command("forget")
@click.argument("name", required=False)
@options.session
def command(name: str | None, session: str | None) -> None:
    """Empty every tree of a session. Layers and settings stay, and history keeps the trees."""
    if name is not None and session not in (None, name):
        raise click.UsageError("give NAME or --session, not both")
    name = next(given for given in (name, session, sessions.DEFAULT) if given is not None)
    before = sessions.forget(name)
    for notice in before.notices:
        options.say(notice)
    if count := before.motifs:
        undo = f"possibles sessions restore {'-- ' * name.startswith('-')}{shlex.quote(name)}"
        options.say(f"Forgot {counted(count, 'motif')} in {name}. To undo: {undo}")
    else:
        options.say(f"{name} was already empty.")
