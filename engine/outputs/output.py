"""Sees that one caller runs the machine: a device while it answers, or else the silent clock.

One thread takes events from one queue, and it alone changes the state. Whatever could hang is done
elsewhere, and its outcome comes back as an event.
"""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from ...dsp.tuning import STOP_S
from .. import notices, threads
from ..machine import Machine, Ticket
from ..machine.compiling import SOUND_FAMILIES, is_compiled, load_kernels
from ..preferences import mistake
from ..system import SYSTEM_PLAYERS, real_time_priority
from . import devices
from .devices import NO_DEVICE, Device, DeviceError, NoPortAudioError, UnknownDeviceError
from .player import Player
from .speaker import Speaker, find_device
from .system_default import default_output

SILENT_RATE = 48_000
OPENING_S = 3.0  # how long the first hit waits for a device to be found, and then to call
WATCH_S = 0.1
FROZEN_WATCHES = 5  # counted, not timed, so that a stall of our own does not condemn the device
FOLLOW_S = 0.5  # between looks at which output is the system's default
RETRY_S = 1.0  # after a device that was there has gone
SEARCH_S = 30.0  # where there has never been one; looking costs a little each time
CLOSING_S = 0.25


class Phase(Enum):
    COMPILING = auto()
    LOOKING = auto()
    FOUND = auto()  # nothing is opened before the first Play
    OPENING = auto()
    OPEN = auto()
    MISSING = auto()  # there is no device, or none is wanted
    LOST = auto()
    FAILED = auto()  # nothing will ever run the machine


class OutputState(NamedTuple):
    phase: Phase
    words: str = ""  # where the sound goes, or why it goes nowhere
    is_running: bool = False  # something has begun to call the machine


class Output:
    def __init__(self, machine: Machine, tap: str | None, name: str | None, latency_s: float):
        self.state = OutputState(Phase.LOOKING)
        self.name = name  # of the device that is wanted; None for the default
        self.device: Device | None = None  # the last one that was found
        self.is_started = False
        self._machine, self._tap, self._latency_s = machine, tap, latency_s
        self._events: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._timer: tuple[float, Callable[[], object]] = math.inf, self._look
        self._portaudio = threads.Worker("the sound device")
        self._speaker: Speaker | None = None
        self._player: Player | None = None
        self._caller: Ticket | None = None
        self._serving: Future[None] | None = None
        self._follow_s = 0.0
        self._look()

    def check_device(self) -> None:
        """Before `prepare`: raise if the device that was asked for is not there."""
        with suppress(TimeoutError):
            if isinstance(found := self._job.result(OPENING_S), DeviceError):
                raise found

    def prepare(self) -> None:
        """Load the kernel and print the voices, which keeps the interpreter busy for a moment."""
        self._serving = self._serving or threads.start("the sound", self._serve)

    def start(self) -> None:
        self.is_started = True
        self.prepare()
        self._events.put(self._on_start)

    def choose(self, name: str | None) -> None:
        self.name = name
        self._events.put(self._on_choice)

    def close(self) -> None:
        """Let the fade of a stop be heard, and leave. A hung device is left behind."""
        if self._machine.audible:
            latency_s = speaker.latency_s if (speaker := self._speaker) else self._latency_s
            time.sleep(2 * STOP_S + min(latency_s, CLOSING_S))
        self._events.put(None)
        if self._serving and self.state.phase is not Phase.COMPILING:
            wait([self._serving], CLOSING_S)
        self._portaudio.submit(devices.end_portaudio)
        wait([self._portaudio.close()], CLOSING_S if self.device else 0)

    def _serve(self) -> None:
        try:
            if not is_compiled():  # asked only now, since LLVM is slow to load
                self._enter(Phase.COMPILING)
            load_kernels(*SOUND_FAMILIES)
            self._enter(Phase.LOOKING)
            self._after(OPENING_S, self._run)
            while event := self._next_event():
                event()
        except Exception as error:
            self._enter(Phase.FAILED, notices.report(error, "the sound"))
        finally:
            self._hang_up()
            if self._caller:
                self._caller.revoke()

    def _next_event(self) -> Callable[[], object] | None:
        due_s, on_time = self._timer
        try:
            return self._events.get(timeout=min(max(due_s - time.monotonic(), 0), 86_400))
        except Empty:
            self._timer = math.inf, self._run
            return on_time

    def _after(self, wait_s: float, event: Callable[[], object]) -> None:
        self._timer = time.monotonic() + wait_s, event

    def _enter(self, phase: Phase, words: str = "") -> None:
        self.state = OutputState(phase, words, self._caller is not None)

    def _ask(self, work: Callable[[], object], then: Callable[[Any], None]) -> None:
        """Have PortAudio's thread do something. A later job makes its outcome stale."""

        def attempt() -> object:
            try:
                return work()
            except DeviceError as error:
                return error

        def on_outcome(job: Future[Any]) -> None:
            outcome = job.result()  # a bug there ends the output
            if job is self._job:
                (self._on_trouble if isinstance(outcome, DeviceError) else then)(outcome)
            elif isinstance(outcome, Speaker):
                self._portaudio.submit(outcome.close)

        self._job: Future[object] = self._portaudio.submit(attempt)
        self._job.add_done_callback(lambda job: self._events.put(partial(on_outcome, job)))

    def _look(self) -> None:
        if self.name != NO_DEVICE:
            self._ask(partial(find_device, self.name), self._on_found)
        else:
            self._job = Future()
            self._job.set_result(None)
            self._events.put(partial(self._do_without, Phase.MISSING, "the device is set to none"))

    def _on_start(self) -> None:
        phase = self.state.phase
        if phase is Phase.FOUND and self.device:
            self._open(self.device)
        elif phase is not Phase.OPENING and self._machine.rate:  # or else the first look goes on
            self._run()
            if phase is Phase.MISSING and not self._player and self._job.done():
                self._look()

    def _on_choice(self) -> None:
        self._hang_up()
        self._enter(Phase.LOOKING)
        self._after(0, self._run)
        self._look()

    def _on_found(self, device: Device) -> None:
        self.device = device
        if not self._caller:
            self._machine.tune(device.rate)
        if self.is_started:
            self._open(device)
        else:
            self._enter(Phase.FOUND, device.name)
            self._await_play(device)

    def _await_play(self, device: Device) -> None:
        if device.follows:
            self._follow(device)
            self._after(WATCH_S, partial(self._await_play, device))

    def _follow(self, device: Device) -> None:
        """Move when the system's default does, as when headphones are plugged in."""

        def on_answer(default: object) -> None:
            if default and default != device.follows:
                self._on_choice()

        if device.follows and self._job.done() and time.monotonic() > self._follow_s:
            self._follow_s = time.monotonic() + FOLLOW_S
            self._ask(default_output, on_answer)

    def _open(self, device: Device) -> None:
        if self.state.phase is not Phase.LOST:
            self._enter(Phase.OPENING, device.name)
            self._after(OPENING_S, partial(self._lose, device.name))
        self._ask(partial(Speaker, device, self._latency_s), self._on_opened)

    def _on_opened(self, speaker: Speaker) -> None:
        self._speaker = speaker
        if not self._caller:  # or else the silent clock walks on until the device is seen to call
            self._hand_to(speaker)
        self._watch(speaker, 0, round(OPENING_S / WATCH_S))

    def _watch(self, speaker: Speaker, frames_before: int, patience: int) -> None:
        if (frames := speaker.ticket.frames) != frames_before:
            patience = FROZEN_WATCHES + int(2 * speaker.latency_s / WATCH_S)
            if self._caller is not speaker.ticket:
                self._hand_to(speaker)
        if patience:
            self._follow(speaker.device)
            self._after(WATCH_S, partial(self._watch, speaker, frames, patience - 1))
        else:
            self._hang_up()
            self._lose(speaker.device.name)
            self._look()

    def _on_trouble(self, error: DeviceError) -> None:
        if isinstance(error, UnknownDeviceError) and not self._machine.rate:
            # One that `check_device` did not refuse is the config's, and the default can serve.
            notices.say(mistake(f"{error}; using the default"))
            self.name = None
            self._look()
        elif isinstance(error, NoPortAudioError) and SYSTEM_PLAYERS and self._tap:
            tell = partial(self._on_player, str(error))
            self._player = Player(self._tap, lambda name: self._events.put(partial(tell, name)))
        else:
            lost = self.state[:2] if self.state.phase is Phase.LOST else None
            self._do_without(*lost or (Phase.MISSING, str(error)))
            self._after(RETRY_S if self.device else SEARCH_S, self._look)

    def _on_player(self, why_none: str, name: str | None) -> None:
        if not self._player:
            return
        if name:
            self._do_without(Phase.OPEN, f"{name}, the system's player")
        elif self.state.phase is Phase.OPEN:
            self._lose(self.state.words.partition(",")[0])
        elif self.state.phase is not Phase.LOST:
            self._do_without(Phase.MISSING, why_none)

    def _lose(self, name: str) -> None:
        self._do_without(Phase.LOST, f'"{name}" stopped answering; the sound returns when it does')

    def _do_without(self, phase: Phase, words: str) -> None:
        self._enter(phase, words)
        self._run()

    def _run(self) -> None:
        """Be ready and, from the first Play, have the silent clock call unless something does."""
        if not self._machine.rate:
            self._machine.tune(SILENT_RATE)
        if self.is_started and not self._caller and self.state.phase is not Phase.OPENING:
            self._caller = ticket = Ticket()
            ticket.grant(self._machine, self._latency_s)
            with real_time_priority():
                threads.start("the silent clock", ticket.run_silent_clock)
            self._enter(*self.state[:2])

    def _hand_to(self, speaker: Speaker) -> None:
        if self._caller:
            self._caller.revoke()
        self._machine.tune(speaker.rate)
        self._caller = speaker.ticket
        speaker.ticket.grant(self._machine, speaker.latency_s, is_device=True)
        facts = f"{speaker.rate / 1000:g} kHz, {speaker.latency_s * 1e3:.0f} ms"
        self._enter(Phase.OPEN, f"{speaker.device.name}, {facts}")

    def _hang_up(self) -> None:
        if speaker := self._speaker:
            speaker.ticket.revoke()
            self._caller = None if self._caller is speaker.ticket else self._caller
            self._portaudio.submit(speaker.close)
        if self._player:
            self._player.close()
        self._speaker = self._player = None
