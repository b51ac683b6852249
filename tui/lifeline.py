"""Runs the app, and ends it in good order when it is told to or its terminal goes.

This has a thread of its own because the app's may be stuck: Textual blocks on a terminal that has
stopped reading, and spins on one that has gone.
"""

import os
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from .. import PossiblesError, printable
from ..engine.instrument import Instrument
from ..engine.system import on_termination, remember_terminal, terminal_is_gone
from .app import Possibles

SWITCH_S = 0.001  # so that neither keys nor the autosave wait long for the other's thread
WATCH_S = 0.1
SETTLE_S = 0.1  # for keys that are on their way to reach the score
GRACE_S = 0.5  # for the app to put the terminal back by itself
TAKEN_OVER = "Another window has taken over this session. It was saved first."


def run(instrument: Instrument) -> int:
    """Show the instrument until it ends, and close it. Returns the exit status."""
    try:
        app = Possibles(instrument)
        app.driver_class = _resumable(app)
        sys.setswitchinterval(SWITCH_S)
        Lifeline(app).run()
    finally:
        instrument.close()
    return app.return_code or 0


class Lifeline:
    def __init__(self, app: Possibles) -> None:
        self._app, self._instrument = app, app.instrument
        self._app_ended = threading.Event()
        self._pulled = False
        self._restore_terminal = remember_terminal()

    def run(self) -> None:
        """Run the app. If that is stuck when it should end, this ends the process."""
        on_termination(self._pull)
        watch = threading.Thread(target=self._watch, name="lifeline", daemon=True)
        watch.start()
        try:
            self._app.run()
        finally:
            self._app_ended.set()
            watch.join()

    def _pull(self) -> None:
        self._pulled = True

    def _watch(self) -> None:
        instrument = self._instrument
        while not (self._pulled or instrument.session.wanted or terminal_is_gone()):
            if self._app_ended.wait(WATCH_S):
                return
        status, farewell = 0, TAKEN_OVER if instrument.session.wanted else ""
        instrument.rig.stop()
        time.sleep(SETTLE_S)
        with suppress(RuntimeError):  # it is not running yet, or no longer
            self._app.leave(status, farewell or None)
        if self._app_ended.wait(GRACE_S) and not terminal_is_gone():
            return
        try:
            instrument.close()
        except PossiblesError as error:
            status, farewell = 1, f"possibles: {printable(error)}"
        finally:
            self._restore_terminal(farewell)
            os._exit(status)


def _resumable(app: Possibles) -> Any:
    """The app's driver, made safe for SIGSTOP.

    On SIGCONT Textual starts again without having stopped: it gains a second thread reading keys,
    and takes its own terminal modes for those that it should restore.
    """

    class Resumable(app.driver_class):  # type: ignore[misc,name-defined]
        is_on = False

        def start_application_mode(self) -> None:
            self.is_on = True
            super().start_application_mode()

        def stop_application_mode(self) -> None:
            self.is_on = False
            super().stop_application_mode()

        def resume_application_mode(self) -> None:
            if self.is_on:
                self.suspend_application_mode()
            super().resume_application_mode()
            app.call_later(app.refresh, layout=True)

    return Resumable
