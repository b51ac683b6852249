"""`possibles stream`: the running instrument's sound, as endless WAV on standard output."""

import sys
import threading
import time

import click

from .. import PossiblesError
from ..engine.sessions.names import checked
from ..engine.system import on_termination, reader_is_gone
from . import options


@click.command("stream")
@click.option(
    "--session", metavar="NAME", help="Hear the instrument in this one.  [default: the newest]"
)
@click.option("--light", is_flag=True, help="Mono at 22 kHz, for a thin link.")
def command(session: str | None, light: bool) -> None:
    """Send the running instrument's sound to a player, as WAV.

    It waits for the instrument, and ends with it.

    \b
      ssh HOST possibles stream | PLAYER

    \b
    Players, with flags that keep the delay low:
      paplay --latency-msec=40
      play -q --ignore-length -
      ffplay -nodisp -autoexit -probesize 32 -max_size 1024 -
    """
    from ..engine.outputs.ssh import PLAYER
    from ..engine.outputs.stream import WATCH_S, Source, Stream
    from ..engine.outputs.tap import listening_to

    if sys.stdout.isatty():
        raise PossiblesError(
            f"this writes sound, not text: pipe it into a player (possibles stream | {PLAYER}), "
            "and over SSH leave out -t"
        )
    session = session if session is None else checked(session)
    out, ended = sys.stdout.fileno(), threading.Event()
    on_termination(ended.set)
    if not (source := Source.find(session)):
        options.say(f"Waiting for the instrument{f' in session {session}' if session else ''}…")
    while not source:
        if ended.is_set() or reader_is_gone(out):
            return
        time.sleep(WATCH_S)
        source = Source.find(session)
    try:
        with listening_to(source.name):
            Stream(source, out, light=light).run(ended.is_set)
    except OSError as error:
        raise PossiblesError(f"cannot write the stream: {error.strerror}") from error
    if source.has_ended and not source.is_closed:
        raise PossiblesError("the instrument ended without closing; start it and listen again")
