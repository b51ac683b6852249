"""Sees that one caller runs the machine: a device while it answers, or else the silent clock."""

import threading
import time
from collections.abc import Callable

from ... import PossiblesError
from ..machine import Machine, Ticket
from ..machine.compiling import is_compiled, load_kernels
from ..preferences import mistake
from ..system import SYSTEM_PLAYERS, promptly
from .devices import NO_DEVICE, NoPortAudioError, UnknownDeviceError
from .player import Player
from .remote import HANG_UP, ssh_login
from .speaker import Line, Speaker
from .tap import Tap

SILENT_RATE = 48_000
WATCH_S = 0.1
FROZEN_WATCHES = 5  # counted, not timed, so that a stall of our own does not condemn the device
OPENING_S = 3.0  # how long the first hit waits for a device to open and make its first call
CLOSING_S = 0.25


class Output:
    """Readies everything in the background, and opens no device before `start`."""

    def __init__(self, machine: Machine, tap: Tap, device: str | None, latency_s: float) -> None:
        self.machine, self.tap = machine, tap
        self.login = ssh_login()
        self.notices = [HANG_UP] if self.login and self.login.is_fragile else []
        self.compiling = not is_compiled()
        self.ready = threading.Event()  # the kernel is loaded and the voices are printed
        self.running = threading.Event()  # and something has begun to call it
        self.line: Line | None = None  # the one that is sounding
        self.player: Player | None = None  # where there is no PortAudio
        self.failure: PossiblesError | None = None
        self._lost: str | None = None  # the name of a device that stopped answering
        self._latency_s = latency_s
        self.started = self._closed = False
        self._changed = threading.Event()
        self.speaker = Speaker(device, latency_s, self._changed.set)
        self._thread = threading.Thread(target=self._serve, name="output", daemon=True)

    def prepare(self) -> None:
        """Begin to load the kernel, which keeps the interpreter busy for a moment."""
        self.speaker.look()
        if not self._thread.ident:
            self._thread.start()

    def check_device(self) -> None:
        """Raise now if the device that was asked for is not there."""
        self.speaker.look()
        if self.speaker.looked.wait(OPENING_S) and self.speaker.problem:
            raise self.speaker.problem

    def start(self) -> None:
        self.prepare()
        self.started = True
        self._changed.set()
        if self.running.is_set():
            self.speaker.open()

    def choose(self, device: str | None) -> None:
        if self.line or not self.speaker.line:  # or else PortAudio still hangs on the lost one
            self._lost = None
        self.speaker.choose(device)
        self._changed.set()

    @property
    def lost(self) -> str | None:
        """The name of a device or a player that was sounding, until something is again."""
        player = self.player
        return self._lost or (player.lost if player and not player.name else None)

    @property
    def problem(self) -> str | None:
        """Why no device is sounding, unless none was asked for or it is only not open yet."""
        if self.failure:
            return str(self.failure)
        if self.line or self.speaker.wish == NO_DEVICE:
            return None
        if self.lost:
            return f'"{self.lost}" stopped answering; the sound returns when it does'
        if (player := self.player) and (player.name or not player.looked.is_set()):
            return None
        return str(problem) if (problem := self.speaker.problem) else None

    def close(self) -> None:
        """Fade, let the fade be heard, and leave. A hung device is left behind."""
        was_audible, self.machine.playing = self.machine.audible, False
        deadline = time.monotonic() + CLOSING_S
        while self.machine.audible and time.monotonic() < deadline:
            time.sleep(0.01)
        if was_audible:
            time.sleep(min(((line := self.line) and line.latency_s) or self._latency_s, CLOSING_S))
        self._closed = True
        self._changed.set()
        if self.running.is_set():
            self._thread.join(CLOSING_S)
        if player := self.player:
            player.close()
        self.speaker.close(CLOSING_S)

    def _serve(self) -> None:
        try:
            self._load_kernel()
            if self._closed:
                return
            self._settle_on_a_device()
            self.machine.tune(device.rate if (device := self.speaker.device) else SILENT_RATE)
            self._mind_the_player()
            if player := self.player:
                player.looked.wait(OPENING_S)
            self.ready.set()
            self._wait_until(lambda: self.started)
            if not self._closed:
                self.speaker.open()
            self._await_first_line()
            while not self._closed:
                if line := self._calling_line():
                    self._run_on(line)
                else:
                    self._run_silently()
        except PossiblesError as error:
            self.failure = error
            self.ready.set()
            self.running.set()

    def _settle_on_a_device(self) -> None:
        """One that `check_device` did not refuse is the config's, and the default can serve."""
        speaker = self.speaker
        if speaker.looked.wait(OPENING_S) and isinstance(speaker.problem, UnknownDeviceError):
            self.notices.append(mistake(f"{speaker.problem}; using the default"))
            speaker.choose(None)
            speaker.looked.wait(OPENING_S)

    def _load_kernel(self) -> None:
        try:
            load_kernels()
        finally:
            self.compiling = False

    def _mind_the_player(self) -> None:
        """Have one for as long as PortAudio is what keeps the sound from a device."""
        is_needed = SYSTEM_PLAYERS and isinstance(self.speaker.problem, NoPortAudioError)
        if is_needed and not self.player and self.tap.name and not self._closed:
            self.player = Player(self.tap.name)
        elif (player := self.player) and not is_needed:
            self.player = None
            player.close()

    def _await_first_line(self) -> None:
        self.speaker.looked.wait(OPENING_S)
        deadline = time.monotonic() + OPENING_S
        while (device := self.speaker.device) and not (self._calling_line() or self._closed):
            if time.monotonic() > deadline:
                self._lost = device.name
                return
            time.sleep(0.002)

    def _calling_line(self) -> Line | None:
        line = self.speaker.line
        return line if line and line.ticket.calls and not line.done.is_set() else None

    def _run_on(self, line: Line) -> None:
        self.machine.tune(line.rate)
        line.ticket.grant(self.machine, line.latency_s)
        self.line, self._lost = line, None
        self.running.set()
        watches = FROZEN_WATCHES + int(2 * line.latency_s / WATCH_S)
        self._watch(line, watches, lambda: False)
        line.ticket.revoke()
        self.line = None
        # A call that began before the ticket was revoked is over once the line has closed.
        deadline = time.monotonic() + WATCH_S
        while self.speaker.line is line and not self._closed and time.monotonic() < deadline:
            time.sleep(0.002)

    def _run_silently(self) -> None:
        ticket = Ticket()
        ticket.grant(self.machine, self._latency_s)
        clock = threading.Thread(target=ticket.run_silent_clock, name="silent clock", daemon=True)
        with promptly():
            clock.start()
        self.running.set()
        while not (self._closed or self._calling_line()):
            self._wait_until(lambda: (line := self.speaker.line) and not line.done.is_set())
            if (line := self.speaker.line) and not self._closed:
                self._watch(line, int(OPENING_S / WATCH_S), self._calling_line)
        ticket.revoke()
        clock.join()

    def _watch(self, line: Line, patience: int, enough: Callable[[], object]) -> None:
        """Wait on a line, and give it up if it makes no call for `patience` watches."""
        calls, silent_watches = line.ticket.calls, 0
        while not (self._closed or line.done.is_set() or enough()):
            if self._changed.wait(WATCH_S):
                self._changed.clear()
                continue
            silent_watches = silent_watches + 1 if line.ticket.calls == calls else 0
            calls = line.ticket.calls
            if silent_watches >= patience:
                self._lost = line.device.name
                line.done.set()

    def _wait_until(self, condition: Callable[[], object]) -> None:
        while not (self._closed or condition()):
            self._changed.wait()
            self._changed.clear()
            self._mind_the_player()
