"""The one thread that calls PortAudio. Any call may hang, so nothing ever waits long for it."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

from ...dsp.layout import MAX_RATE, MIN_RATE
from ..machine import Ticket, callback_address
from ..system import promptly
from .devices import (
    NO_DEVICE,
    Device,
    DeviceError,
    NoPortAudioError,
    choose,
    end_portaudio,
    list_devices,
    survey_devices,
)

RETRY_S = 1.0  # after a device that was there has gone
SEARCH_S = 30.0  # where there has never been one; looking costs a little each time


@dataclass
class Line:
    """An open stream. It plays silence until its ticket is granted."""

    device: Device
    ticket: Ticket
    rate: int
    latency_s: float
    done: threading.Event = field(default_factory=threading.Event)


class Speaker:
    """Keeps trying to hold a line open to the wished device, from the first `open` on.

    `changed` is called whenever `device`, `line` or `problem` changes.
    """

    def __init__(self, wish: str | None, latency_s: float, changed: Callable[[], None]) -> None:
        self.wish = wish
        self.device: Device | None = None
        self.line: Line | None = None
        self.problem: DeviceError | None = None
        self.looked = threading.Event()  # it has a first answer, good or bad
        self._latency_s, self._changed = latency_s, changed
        self._wanted = self._closed = False
        self._is_stale = False  # what the thread is doing was asked for before the last `choose`
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="portaudio", daemon=True)

    def look(self) -> None:
        """Begin to look for the device, which opens nothing."""
        if not self._thread.ident:
            self._thread.start()

    def open(self) -> None:
        """Open the device if it is not open yet, looking for it again if it was missing."""
        self._wanted = True
        self._wake.set()

    def choose(self, wish: str | None) -> None:
        self.wish, self._is_stale = wish, True
        self.looked.clear()
        self.device = self.problem = None
        self._hang_up()

    def close(self, wait_s: float) -> None:
        self._closed = self._is_stale = True
        self._hang_up()
        if self.device:
            self._thread.join(wait_s)

    def _hang_up(self) -> None:
        if line := self.line:
            line.done.set()
        self._wake.set()

    def _serve(self) -> None:
        retry_s = SEARCH_S
        while not self._closed:
            self._wake.clear()
            self._is_stale = self._closed
            try:
                device = None if (wish := self.wish) == NO_DEVICE else _find(wish)
                retry_s = RETRY_S if device else retry_s
                self._report(device, None)
                while not (self._is_stale or (device and self._wanted)):
                    self._wake.wait()
                    self._wake.clear()
                if device and not self._is_stale:
                    self._hold(device)
            except DeviceError as problem:
                self._report(None, problem)
                if not self._is_stale:
                    self._wake.wait(None if isinstance(problem, NoPortAudioError) else retry_s)
        end_portaudio()

    def _report(self, device: Device | None, problem: DeviceError | None) -> None:
        if not self._is_stale:
            self.device, self.problem = device, problem
            self.looked.set()
            self._changed()

    def _hold(self, device: Device) -> None:
        """Open a line, and close it when it is done with."""
        import sounddevice

        ticket = Ticket(min(device.channels, 2))
        try:
            with closing(_open_stream(sounddevice, device, ticket, self._latency_s)) as stream:
                with promptly():  # ALSA's callback thread takes after the one that starts it
                    stream.start()
                self.line = line = Line(device, ticket, round(stream.samplerate), stream.latency)
                self._changed()
                if not self._is_stale:
                    line.done.wait()
                line.done.set()
                self._changed()
                stream.abort()
        except sounddevice.PortAudioError as error:
            raise DeviceError(f'"{device.name}" would not open: {error.args[0]}') from error
        finally:
            self.line = None


def _find(wish: str | None) -> Device:
    """PortAudio starts in this process only where it has just found the device in another."""
    choose(survey_devices(), wish)
    device = choose(list_devices(), wish)
    return replace(device, rate=min(max(device.rate, MIN_RATE), MAX_RATE))


def _open_stream(sounddevice: Any, device: Device, ticket: Ticket, latency_s: float) -> Any:
    """sounddevice's route for library authors: a C callback with its `userdata`."""
    # Below its own figure a device runs dry: Windows' default, MME, asks for 90 ms.
    least_s = sounddevice.query_devices(device.index)["default_low_output_latency"]
    return sounddevice._StreamBase(
        "output",
        device=device.index,
        samplerate=device.rate,
        channels=ticket.channels,
        dtype="float32",
        latency=max(latency_s, least_s),
        callback=callback_address(),
        userdata=sounddevice._ffi.cast("void *", ticket.address),
        wrap_callback=None,
    )
