"""Changes session without a break: opens it in the background, and takes it up at a bar line."""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any

from .. import threads
from ..kit.kit import Kit
from ..machine import Deck, Machine
from ..sessions import Session

EARLIER_S = 3.0  # how long a job waits for earlier ones, which may hang

Opener = Callable[[list[Session]], Session | None]
"""Is given the sessions that are open here, and returns one of those, another, or none."""


@dataclass(frozen=True)
class Opened:
    """An open session, and the deck through which the machine reads it."""

    session: Session
    deck: Deck


class Switch:
    """Each opening has a thread of its own, so that a file that hangs holds up nothing else."""

    def __init__(self, machine: Machine, current: Opened, changed: Callable[[], object]) -> None:
        self.current = current
        self.cued: Opened | None = None  # and not heard yet
        self._machine, self._changed = machine, changed
        self._opening: tuple[Future[Opened | None], Opener, list[Opened]] | None = None
        self._earlier: list[Future[Any]] = []

    @property
    def opening_s(self) -> float:
        """When the opening that is under way began, or 0."""
        return self._began_s if self._opening else 0.0

    def first(self, work: Callable[[], object]) -> None:
        """Do something in the background, after the jobs before it and before the next opening."""
        self._earlier = earlier = [job for job in self._earlier if not job.done()]
        job = threads.start("changing session", lambda: (wait(earlier, EARLIER_S), work()))
        self._earlier = [*earlier, job]

    def begin(self, opener: Opener, kit: Kit | None = None) -> None:
        """A `kit` is lent to the session that is opened."""
        self._abandon_opening()
        self._kit = kit
        held = [self.current, *filter(None, [self.cued])]
        opening = threads.start("opening", self._load, opener, held, self._earlier[:], kit)
        self._opening, self._began_s = (opening, opener, held), time.monotonic()
        opening.add_done_callback(lambda _: self._changed())

    def settle(self, heard_deck: int | None) -> Opened | None:
        """Move on as far as can be. Returns the session that was asked for, once it is current."""
        if self._opening and self._opening[0].done():
            (opening, opener, held), self._opening = self._opening, None
            if opening.exception() or not (opened := opening.result()):  # it has been said why
                return None
            if opened is self.current:
                self._cue(None)
                return opened
            if opened not in held:
                self._cue(opened)
            elif opened is not self.cued:  # it was left meanwhile
                self.begin(opener, self._kit)
        if not (cued := self.cued):
            return None
        if heard_deck != cued.deck.serial:
            if self._machine.playing:
                return None
            self._machine.go_home()
            self._machine.bpm = cued.deck.settings.bpm
        self.first(self.current.session.close)
        self.current, self.cued = cued, None
        return cued

    def close(self, wait_s: float) -> None:
        """Let go of all but the current session."""
        self._abandon_opening()
        self._cue(None)
        wait(self._earlier, wait_s)

    def _cue(self, opened: Opened | None) -> None:
        if self.cued:
            self.first(self.cued.session.close)
        if opened or self.cued:
            self._machine.cue((opened or self.current).deck)
        self.cued = opened

    def _abandon_opening(self) -> None:
        if self._opening:
            (opening, _, held), self._opening = self._opening, None

            def close() -> None:
                if not opening.exception() and (opened := opening.result()) and opened not in held:
                    opened.session.close()

            self.first(close)

    def _load(
        self, opener: Opener, held: list[Opened], earlier: list[Future[Any]], kit: Kit | None
    ) -> Opened | None:
        wait(earlier, EARLIER_S)  # or a session that is being closed would open as a copy
        if not (session := opener([each.session for each in held])):
            return None
        if known := [each for each in held if each.session is session]:
            return known[0]
        try:
            self._machine.load(deck := Deck(session.score, kit=kit))
        except BaseException:
            session.close()
            raise
        return Opened(session, deck)
