"""Runs the app, and ends it in good order when it is told to or its terminal goes.

A thread watches for that, because the app's own may be stuck on a terminal that is not reading.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from .. import PossiblesError, printable
from ..engine import threads
from ..engine.instrument import Command, Instrument
from ..engine.system import on_termination, remember_terminal, terminal_is_gone
from .app import Possibles

SWITCH_S = 0.001  # so that neither keys nor the autosave wait long for the other's thread
WATCH_S = 0.1
SETTLE_S = 0.1  # for keys that are on their way to reach the score
GRACE_S = 0.5  # for the app to put the terminal back by itself
# A terminal with no second screen leaves the cursor wherever the last paint did.
TAKEN_OVER = "\nAnother window has taken over this session. It was saved first."


def run(instrument: Instrument) -> None:
    """Show the instrument until it ends, and close it. A fatal error is raised after the save."""
    first = instrument.session.name
    try:
        app, signalled, app_ended = Possibles(instrument), threading.Event(), threading.Event()
        if sys.platform != "win32":
            from .terminal import Terminal

            app.driver_class = Terminal
        sys.setswitchinterval(SWITCH_S)
        on_termination(signalled.set)
        watch = threads.start("the exit", _watch, app, signalled, app_ended, remember_terminal())
        try:
            app.run()
        finally:
            app_ended.set()
            watch.result()
    finally:
        instrument.close()
    if app.return_code or not instrument.has_ended:
        raise PossiblesError("the screen could not go on; the session was saved")
    if instrument.session.wanted:
        print(TAKEN_OVER, file=sys.stderr)
    elif (name := instrument.session.name) != first:  # so the same command would not bring it back
        print(f'Saved. To go on with it: possibles --session "{printable(name)}"', file=sys.stderr)


def _watch(
    app: Possibles,
    signalled: threading.Event,
    app_ended: threading.Event,
    restore_terminal: Callable[[str], None],
) -> None:
    instrument = app.instrument
    while not (signalled.is_set() or instrument.session.wanted or terminal_is_gone()):
        if app_ended.wait(WATCH_S):
            return
    status, farewell = 0, TAKEN_OVER if instrument.session.wanted else ""
    instrument.stop()
    time.sleep(SETTLE_S)
    with suppress(RuntimeError):  # its loop has closed
        instrument.post(Command("quit_now"))
    if app_ended.wait(GRACE_S) and not terminal_is_gone():
        return
    try:
        instrument.close()
    except PossiblesError as error:
        status, farewell = 1, f"possibles: {printable(error)}"
    finally:
        restore_terminal(farewell)
        os._exit(status)
