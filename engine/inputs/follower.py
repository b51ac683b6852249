"""What following a MIDI clock and following Link have in common."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable

from ..machine import Machine
from ..score import RANGES
from .midi_in import Message


class Follower(ABC):
    """Writes the machine's timeline. `play` starts or stops the instrument, and calls us back."""

    TEMPO_WORDS: str  # said when a tempo that the player asks for is not the score's to keep

    def __init__(self, machine: Machine, play: Callable[[bool], object], offset_s: float) -> None:
        self.is_ready = True  # it has had time to find its master
        self.offset_s = offset_s  # how much later than the master we sound
        self._machine, self._play = machine, play
        self._is_playing = machine.playing  # as the master or the player last asked
        self._fold = 1.0  # our beats to one of the master's
        self._start = 0.0  # the master's beat at which we came in
        self._is_closed = False
        self._lock = threading.Lock()  # never held while `play` is called

    @property
    @abstractmethod
    def words(self) -> str:
        """Its state, for the status line."""

    @abstractmethod
    def set_tempo(self, bpm: float) -> bool:
        """The player asks for a tempo. Returns whether it is ours alone, for the score to keep."""

    @abstractmethod
    def _on_play(self) -> None:
        """The player has changed `_is_playing`."""

    def hear(self, messages: list[Message]) -> None:  # noqa: B027
        """Take in what has come on the MIDI input."""

    def tick(self) -> None:  # noqa: B027
        """Let time pass."""

    def will_play(self, playing: bool) -> None:
        """Call it before the machine starts, and when it stops."""
        with self._lock:
            if playing != self._is_playing and not self._is_closed:
                self._is_playing = playing
                self._on_play()

    def close(self) -> None:
        """The machine goes on at the last tempo."""
        with self._lock:
            self._is_closed = True
            self._machine.timeline.run_free(self._machine.bpm)

    @property
    def _beats_per_bar(self) -> float:
        """The master's beats in one of our bars."""
        settings = self._machine.deck.settings
        return settings.cells_per_bar / settings.cells_per_beat / self._fold

    def _anchor(self, beat: float, time_s: float, bpm: float, start: float | None = None) -> None:
        """The master's `beat` falls at that time. With `start`, we come in afresh on that beat."""
        self._start, fold = self._start if start is None else start, self._fold
        self._machine.timeline.anchor(
            beat * fold, time_s + self.offset_s, bpm * fold, self._start * fold, start is not None
        )


def folding(bpm: float, slack: float) -> float:
    """The power of two, nearest to 1, that brings a tempo within `slack` of our range."""
    (low, high), fold = RANGES["bpm"], 1.0
    while bpm * fold > high * (1 + slack):
        fold /= 2
    while bpm * fold < low * (1 - slack):
        fold *= 2
    return fold
