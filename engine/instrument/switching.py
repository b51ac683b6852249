"""Changes session without a break: opens it in the background, and takes it up at a bar line."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from ..machine import Deck, Machine
from ..sessions import Session


@dataclass(frozen=True)
class Mounted:
    """An open session, and the deck through which the machine reads it."""

    session: Session
    deck: Deck


class Switch:
    """`worker` must run one job at a time, so that a session is closed before it is reopened."""

    def __init__(
        self, machine: Machine, worker: Executor, close: Callable[[Session], None]
    ) -> None:
        self.pending: Mounted | None = None  # cued, and not heard yet
        self._opening: Future[Mounted] | None = None
        self._machine, self._worker, self._close = machine, worker, close

    @property
    def is_opening(self) -> bool:
        return self._opening is not None

    def begin(self, current: Mounted, opener: Callable[[], Session]) -> None:
        self.cancel(current)
        self._opening = self._worker.submit(self._mount, opener)

    def cancel(self, current: Mounted) -> None:
        if opening := self._opening:
            self._worker.submit(lambda: self._close(opening.result().session))
        if pending := self.pending:
            self._machine.cue(current.deck)
            self._worker.submit(self._machine.load, current.deck)
            self._worker.submit(self._close, pending.session)
        self._opening = self.pending = None

    def arrived(self, heard_deck: int | None) -> Mounted | None:
        """The new session, once its time has come. Raises whatever kept it from opening."""
        if self._opening and self._opening.done():
            opening, self._opening = self._opening, None
            self.pending = opening.result()
            self._machine.cue(self.pending.deck)
        if not (pending := self.pending):
            return None
        if heard_deck != pending.deck.serial:
            if self._machine.playing:
                return None
            self._machine.go_home()
            self._machine.bpm = pending.deck.settings.bpm
        self.pending = None
        return pending

    def _mount(self, opener: Callable[[], Session]) -> Mounted:
        session = opener()
        deck = Deck(session.score)
        self._machine.load(deck)
        return Mounted(session, deck)
