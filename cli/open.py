"""`possibles`: the instrument."""

import os
from pathlib import Path
from typing import Any

import click

from .. import PossiblesError
from ..engine.preferences import read_preferences
from ..engine.sessions import Session
from . import options
from .sounding import checked_routing, routing, sounding


@click.command("open")
@options.score
@options.session
@routing
def command(path: Path | None, session: str | None, **flags: Any) -> None:
    """Open the instrument (the default command).

    SCORE opens as a session of its own, and is changed only by Save. With --session, it is
    imported into that session.
    """
    from ..engine.instrument import Instrument

    asked = checked_routing(flags)
    # Textual draws on standard error, or on Windows standard output, and measures the latter.
    if not all(os.isatty(descriptor) for descriptor in (0, 1, 2)):
        if path:
            options.chosen_score(path, None)  # a bad file is the likelier mistake
        raise PossiblesError(
            "the instrument needs a terminal, with nothing redirected (over SSH, use `ssh -t`); "
            "without one, use `possibles play` or `possibles render`"
        )
    with sounding():
        opened = Session.open(session, path)
        try:
            instrument = Instrument(opened, asked, read_preferences())
        except BaseException:
            opened.close()
            raise
        from ..tui import run

        run(instrument)
