"""`possibles play`: the instrument with no screen."""

import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..engine import notices
from ..engine.preferences import read_preferences
from ..engine.system import on_termination
from . import options
from .sounding import checked_routing, routing, say_notices, sounding

if TYPE_CHECKING:
    from ..engine.instrument import Instrument

WATCH_S = 0.05


@click.command("play")
@options.score
@options.session
@click.option("--bars", type=click.IntRange(1, 10**9), help="Stop after this many.")
@routing
def command(path: Path | None, session: str | None, **flags: Any) -> None:
    """Play a score with no screen, until Ctrl+C."""
    from ..engine.instrument import Instrument
    from ..engine.instrument.status import destination
    from ..engine.sessions.read_only import ReadOnlySession

    asked, said, ended = checked_routing(flags), "", threading.Event()
    options.check_one_score(path, session)
    opened = ReadOnlySession(session, path)
    if not opened.score.motifs:
        options.say("Nothing written: the machine walks an empty tree.")
    on_termination(ended.set)
    with sounding(), closing(Instrument(opened, asked, read_preferences())) as instrument:
        _begin(instrument, ended)
        while not (instrument.has_ended or instrument.has_failed or ended.wait(WATCH_S)):
            instrument.tick()
            say_notices()
            text, _, stream_command = destination(instrument)
            if said != (said := f"{text}\n{stream_command}") and not instrument.has_failed:
                for line in said.strip().splitlines():
                    options.say(line)
    sys.exit(int(instrument.has_failed or bool(notices.bugs)))


def _begin(instrument: "Instrument", ended: threading.Event) -> None:
    """Play at once, or on a Link session's next bar line, or leave it to a MIDI master."""
    inputs, output = instrument.rig.inputs, instrument.rig.output
    if inputs.follower:
        instrument.prepare()
        while not (inputs.is_ready and output.state.is_running):
            if instrument.has_failed or ended.wait(WATCH_S):
                return
    if not inputs.expects_start:
        instrument.play(True)
