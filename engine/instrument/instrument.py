"""A session, a rig that plays it, and an editor that writes in it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ... import PossiblesError
from ..machine import Deck
from ..outputs.rig import Rig, Routing
from ..preferences import Preferences
from ..score import Settings
from ..sessions import Session
from ..tree import ROOT
from .editor import Editor
from .figures import Figures
from .question import Asker
from .switching import Mounted, Switch
from .trace import Trace

MESSAGE_S = 4.0
IDLE_S = 0.25
SOON_S = 0.01
KEPT_EDITORS = 6  # the cue keys' sessions, and one more


class Instrument:
    """One thread drives it, calling `tick` when that asks. Only `close` may come from another."""

    def __init__(self, session: Session, routing: Routing, preferences: Preferences) -> None:
        self.preferences = preferences
        self._mounted = Mounted(session, Deck(session.score))
        self.rig = Rig(self._mounted.deck, session.name, routing, preferences)
        self.machine = self.rig.machine
        self.trace = Trace(self.machine.rings)
        self.trace.delay_s = preferences.ear_delay_ms / 1000
        self.asker, self.figures = Asker(), Figures()
        self.editor = Editor(session, self.asker, self.say)
        self.notices: list[str] = []  # things to tell the user once; the screen empties this
        self.message: str | None = None
        self._message_ends_s = 0.0
        self._homed_at_cell = 0
        self._left: dict[str, Editor] = {}  # by session, oldest first
        self._worker = ThreadPoolExecutor(1, "sessions")
        self.switch = Switch(self.machine, self._worker, self._close_session)
        self._closing = threading.Lock()
        self._closed = False

    @property
    def session(self) -> Session:
        return self._mounted.session

    @property
    def deck(self) -> Deck:
        return self._mounted.deck

    @property
    def settings(self) -> Settings:
        return self.session.score.settings

    @property
    def ring(self) -> int:
        """The node that the machine stands on, as the ear has it."""
        cell = self.trace.last
        if cell and cell.deck == self.deck.serial and cell.number > self._homed_at_cell:
            return cell.node if self.editor.tree.holds(cell.node) else ROOT
        return ROOT

    def say(self, message: str) -> None:
        """Show a line for a few seconds."""
        self.message, self._message_ends_s = message, time.monotonic() + MESSAGE_S

    def answer_press(self, act: str, play_key: str) -> None:
        """Until the machine has run, a press that made no sound could be taken for a fault."""
        if not (self.rig.output.started or self.message):
            self.say(f'"{act}" makes no sound. Only Play does: press {play_key}.')

    def play_or_stop(self) -> None:
        if self.machine.playing:
            self.rig.stop()
        else:
            self.rig.play()

    def go_home(self) -> None:
        self.machine.go_home()
        if self.machine.playing:
            self.say("The machine goes home at the next bar line.")
        else:
            self._homed_at_cell = int(self.machine.rings.header["cells"])
            self.say("The machine is home, at the top of the count.")

    def get(self, name: str, symbol: int | None = None) -> Any:
        """A setting as it is heard. After a switch the tempo may not be the session's own."""
        return self.machine.bpm if name == "bpm" else self.settings.get(name, symbol)

    def set(self, name: str, value: Any, symbol: int | None = None) -> None:
        settings = self.session.score.settings = self.settings.set(name, value, symbol)
        self.deck.update(settings)
        if name == "bpm":
            self.machine.bpm = settings.bpm
        elif name == "sample":
            self._worker.submit(self.machine.load, self.deck)

    def nudge(self, name: str, step: float, symbol: int | None = None) -> None:
        self.set(name, self.get(name, symbol) + step, symbol)

    def open(self, opener: Callable[[], Session]) -> None:
        """Switch to the session that `opener` returns. It is called in the background."""
        self.switch.begin(self._mounted, lambda: self._resumed(opener()))

    def stay(self) -> None:
        """Call off a switch."""
        self.switch.cancel(self._mounted)

    def tick(self) -> float:
        """Let time pass. Returns how many seconds may go by before the next call."""
        now_s, heard_s = time.monotonic(), time.perf_counter()
        waits = [SOON_S if self.switch.is_opening else IDLE_S]
        if (due_s := self.trace.release(heard_s)) is not None:
            waits.append(due_s - heard_s if due_s > heard_s else SOON_S)
        elif self.machine.playing:
            waits.append(SOON_S if self.rig.output.ready.is_set() else IDLE_S)
        self.asker.settle(now_s)
        if question := self.asker.question:
            waits.append(question.ends_s - now_s)
        if now_s > self._message_ends_s:
            self.message = None
        try:
            if arrived := self.switch.arrived(self.trace.last and self.trace.last.deck):
                self._take_up(arrived)
        except PossiblesError as error:
            self.notices.append(str(error))
        self.notices += self.rig.take_notices()
        while self.session.notices:
            self.notices.append(self.session.notices.pop(0))
        if not self.figures.refresh(self.session.score):
            waits.append(3 * SOON_S)
        self.machine.tidy()
        return min(waits)

    def close(self) -> None:
        """Save first, then fade out. Raises if the session could not be saved."""
        with self._closing:
            if self._closed:
                return
            self._closed = True
            self.rig.stop()
            try:
                self.session.close()
            finally:
                self.stay()
                self.rig.close()
                self._worker.shutdown()

    def _resumed(self, session: Session) -> Session:
        """A session that is as we left it gets its old tree back, with its finger and its undo."""
        editor, tree = self._left.get(session.name), session.score.tree
        if editor and editor.tree.events == tree.events and editor.tree.motifs() == tree.motifs():
            session.score.tree = editor.tree
        return session

    def _take_up(self, arrived: Mounted) -> None:
        self.asker.close()
        self._worker.submit(self._close_session, self.session)
        old, kept = self.editor, self._left.pop(arrived.session.name, None)
        self._left = dict([*self._left.items(), (self.session.name, old)][-KEPT_EDITORS:])
        self._mounted = arrived
        if not (kept and kept.tree is self.session.score.tree):
            kept = Editor(self.session, self.asker, self.say)
        self.editor = kept
        self.editor.session, self.editor.clipboard = self.session, old.clipboard
        self.rig.tap.announce(self.session.name)

    def _close_session(self, session: Session) -> None:
        try:
            session.close()
        except PossiblesError as error:
            self.notices.append(str(error))
