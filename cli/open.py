"""`possibles`: the instrument."""

import os
from pathlib import Path
from typing import Any

import click

from .. import PossiblesError
from ..engine.preferences import read_preferences
from ..engine.sessions import Session
from . import options


@click.command("open")
@options.score
@options.session
@options.routing
def command(path: Path | None, session: str | None, **routing: Any) -> None:
    """Open the instrument (the default command).

    SCORE opens as a session of its own, and is changed only by Save. With --session, it is
    imported into that session.
    """
    from ..engine.instrument import Instrument

    asked = options.checked_routing(routing)
    # Textual draws on standard error, or on Windows standard output, and measures the latter.
    if not all(os.isatty(descriptor) for descriptor in (0, 1, 2)):
        options.chosen_score(path, None) if path else None  # a bad file is the likelier mistake
        raise PossiblesError(
            "the instrument needs a terminal, with nothing redirected (over SSH, use `ssh -t`); "
            "without one, use `possibles play` or `possibles render`"
        )
    with options.sounding():
        opened = Session.open(session, path)
        try:
            instrument = Instrument(opened, asked, read_preferences())
        except BaseException:
            opened.close()
            raise
        from ..tui import run

        run(instrument)
