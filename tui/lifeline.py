"""Runs the app, and ends it in good order when it is told to or its terminal goes.

This has a thread of its own because the app's may be stuck: Textual blocks on a terminal that has
stopped reading, and spins on one that has gone.
"""

import os
import sys
import threading
from contextlib import suppress

from .. import PossiblesError
from ..engine.instrument import Instrument
from ..engine.system import on_termination, remember_terminal, terminal_is_gone
from .app import Possibles

SWITCH_S = 0.001  # so that neither keys nor the autosave wait long for the other's thread
WATCH_S = 0.1
GRACE_S = 0.6  # for the app to put the terminal back by itself


def run(instrument: Instrument) -> int:
    """Show the instrument until it ends, and close it. Returns the exit status."""
    app, lifeline = Possibles(instrument), Lifeline(instrument)
    sys.setswitchinterval(SWITCH_S)
    on_termination(lifeline.pull)
    threading.Thread(target=lifeline.watch, args=[app], name="lifeline", daemon=True).start()
    try:
        app.run()
    finally:
        lifeline.app_ended.set()
        instrument.close()
    return app.return_code or 0


class Lifeline:
    def __init__(self, instrument: Instrument) -> None:
        self.app_ended = threading.Event()
        self._instrument = instrument
        self._pulled = False
        self._restore_terminal = remember_terminal()

    def pull(self) -> None:
        self._pulled = True

    def watch(self, app: Possibles) -> None:
        instrument = self._instrument
        while not (self._pulled or instrument.session.wanted or terminal_is_gone()):
            if self.app_ended.wait(WATCH_S):
                return
        status, farewell = 0, None
        if instrument.session.wanted:
            farewell = "Another window has taken over this session. It was saved first."
        try:
            instrument.close()
        except PossiblesError as error:
            status, farewell = 1, str(error)
        with suppress(RuntimeError):  # it is not running yet, or no longer
            app.leave(status, farewell)
        if not self.app_ended.wait(GRACE_S):
            self._restore_terminal()
            os._exit(status)
