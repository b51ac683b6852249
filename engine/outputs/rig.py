"""A machine with everything that is plugged into it. The screen and `play` each run one."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass

from ..machine import Deck, Machine
from ..preferences import Preferences, mistake
from .devices import UnknownDeviceError
from .output import OPENING_S, Output
from .tap import Tap

TAKE_S = 120.0


@dataclass(frozen=True)
class Routing:
    """What the command line asked for. Where it is silent, the preferences speak."""

    device: str | None = None
    latency_ms: float | None = None


class Rig:
    def __init__(
        self, deck: Deck, session: str, routing: Routing, preferences: Preferences
    ) -> None:
        self.notices = list(preferences.mistakes)  # things to tell the user once
        with ExitStack() as parts:
            self.tap = Tap()
            parts.callback(self.tap.close)
            self.tap.announce(session)
            self.machine = Machine(deck, rings=self.tap.rings, memory_s=TAKE_S)
            device = routing.device or preferences.device
            latency_s = (routing.latency_ms or preferences.latency_ms) / 1000
            self.output = Output(self.machine, self.tap, device, latency_s)
            parts.callback(self.output.close)
            if device:
                self._check_device(insist=bool(routing.device))
            self._parts = parts.pop_all()

    def play(self) -> None:
        self.machine.playing = True
        self.output.start()

    def stop(self) -> None:
        self.machine.playing = False

    def take_notices(self) -> Iterator[str]:
        """What has come up since the last call that the user should be told."""
        for notices in (self.notices, self.output.notices, self.machine.deck.notices):
            while notices:
                yield notices.pop(0)

    def close(self) -> None:
        """Fade out and unplug everything."""
        self._parts.close()

    def _check_device(self, *, insist: bool) -> None:
        speaker = self.output.speaker
        speaker.looked.wait(OPENING_S)
        if speaker.problem and insist:
            raise speaker.problem
        if isinstance(speaker.problem, UnknownDeviceError):
            self.notices.append(mistake(f"{speaker.problem}; using the default"))
            self.output.choose(None)
