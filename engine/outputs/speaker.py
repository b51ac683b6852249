"""The one thread that calls PortAudio. Any call may hang, so nothing ever waits long for it."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..machine import Ticket
from .devices import NO_DEVICE, Device, DeviceError, NoPortAudioError, choose, list_devices

RETRY_S = 1.0  # after a device that was there has gone
SEARCH_S = 15.0  # where there has never been one; looking costs a little each time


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

    `changed` is set whenever `device`, `line` or `problem` changes.
    """

    def __init__(self, wish: str | None, latency_s: float, changed: threading.Event) -> None:
        self.wish = wish
        self.device: Device | None = None
        self.line: Line | None = None
        self.problem: DeviceError | None = None
        self.looked = threading.Event()  # it has a first answer, good or bad
        self._latency_s, self._changed = latency_s, changed
        self._wanted = self._closed = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="portaudio", daemon=True)
        self._thread.start()

    def open(self) -> None:
        """Open the device if it is not open yet, looking for it again if it was missing."""
        self._wanted = True
        self._wake.set()

    def choose(self, wish: str | None) -> None:
        self.wish = wish
        self._hang_up()

    def close(self, wait_s: float) -> None:
        self._closed = True
        self._hang_up()
        self._thread.join(wait_s if self.line else 0)

    def _hang_up(self) -> None:
        if line := self.line:
            line.done.set()
        self._wake.set()

    def _serve(self) -> None:
        retry_s = SEARCH_S
        while not self._closed:
            self._wake.clear()
            wish, device, problem = self.wish, None, None
            try:
                if wish != NO_DEVICE:
                    device = choose(list_devices(), wish)
                    retry_s = RETRY_S
                self._report(device, None)
                while not (self._closed or wish != self.wish or (device and self._wanted)):
                    self._wake.wait()
                    self._wake.clear()
                if device and wish == self.wish and not self._closed:
                    self._hold(device, wish)
            except DeviceError as error:
                problem = error
            if problem:
                self._report(None, problem)
                self._wake.wait(None if isinstance(problem, NoPortAudioError) else retry_s)

    def _report(self, device: Device | None, problem: DeviceError | None) -> None:
        self.device, self.problem = device, problem
        self.looked.set()
        self._changed.set()

    def _hold(self, device: Device, wish: str | None) -> None:
        """Open a line, and close it when it is done with."""
        import sounddevice

        ticket = Ticket(min(device.channels, 2))
        try:
            stream = _open_stream(sounddevice, device, ticket, self._latency_s)
        except sounddevice.PortAudioError as error:
            raise DeviceError(f'"{device.name}" would not open: {error.args[0]}') from error
        try:
            with suppress(sounddevice.PortAudioError):  # then it never calls, which is noticed
                stream.start()
            self.line = line = Line(device, ticket, round(stream.samplerate), stream.latency)
            self._changed.set()
            if wish == self.wish and not self._closed:
                line.done.wait()
            line.done.set()
            self._changed.set()
            stream.abort()
        finally:
            stream.close()
            self.line = None


def _open_stream(sounddevice: Any, device: Device, ticket: Ticket, latency_s: float) -> Any:
    """sounddevice's route for library authors: a C callback with its `userdata`."""
    from ..machine.kernel import callback

    return sounddevice._StreamBase(
        "output",
        device=device.index,
        samplerate=device.rate,
        channels=ticket.channels,
        dtype="float32",
        latency=latency_s,
        callback=callback.address,
        userdata=sounddevice._ffi.cast("void *", ticket.address),
        wrap_callback=None,
    )
