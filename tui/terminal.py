"""Textual's driver for a POSIX terminal, made safe against any input and against SIGSTOP."""

import os
import re
import select
import time
from codecs import getincrementaldecoder
from collections.abc import Iterator
from contextlib import suppress

from textual import events, messages
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

POLL_S = 0.1
BYTE_S = 0.02  # the slowest line sends a sequence's bytes closer together than this
IDLE_S = 1.0  # after which a paste that has not ended never will
# Textual would take these for keys: an old-style mouse report, and kitty's alternates to a key.
UNREAD = re.compile(rb"\x1b\[M...|(\x1b\[\d+)(?::\d*)+(?=[;u])", re.DOTALL)
IN_BAND_SIZE = (events.Resize, messages.InBandWindowResize)  # the kernel's own word is trusted


class Decoder:
    """Turns each read into events. Textual's parser alone can raise, and can lose keys."""

    def __init__(self) -> None:
        self._decode = getincrementaldecoder("utf-8")("replace").decode
        self._parser, self._read_s, self._is_after_escape = XTermParser(), 0.0, False

    def events(self, data: bytes, now_s: float) -> Iterator[Message]:
        """With no data, it lets time pass."""
        quiet_s = now_s - self._read_s
        if data:
            is_sequence = data[0] in b"[O" and (len(data) > 1 or quiet_s < BYTE_S)
            # Alt and a key would have come together.
            if self._is_after_escape and not is_sequence and self._parser._timeout_time:
                self._parser._timeout_time = 0.0  # so the Escape need wait no longer
                yield from self._parse("")
            self._read_s, self._is_after_escape = now_s, data.endswith(b"\x1b")
        for character in [*self._decode(UNREAD.sub(rb"\1", data)), ""]:
            yield from self._parse(character)
        if not data and quiet_s > IDLE_S:
            self._parser, self._read_s = XTermParser(), now_s

    def _parse(self, character: str) -> list[Message]:
        try:
            found = list(self._parser.feed(character) if character else self._parser.tick())
        except (ArithmeticError, ValueError):
            self._parser, found = XTermParser(), []
        self._parser.mouse_pixels = False
        return [event for event in found if not isinstance(event, IN_BAND_SIZE)]


class Terminal(LinuxDriver):
    _is_on = False

    def run_input_thread(self) -> None:
        """Textual's own ends the app at a byte that is not UTF-8, or a number that is too large."""
        decoder = Decoder()
        while not self.exit_event.is_set():
            data = b""
            if select.select([self.fileno], [], [], POLL_S)[0]:
                with suppress(OSError):
                    data = os.read(self.fileno, 1 << 16)
                if not data:  # it has hung up
                    return
            for event in decoder.events(data, time.monotonic()):
                self.process_message(event)

    def start_application_mode(self) -> None:
        self._is_on = True
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def stop_application_mode(self) -> None:
        self._is_on = False
        super().stop_application_mode()

    def resume_application_mode(self) -> None:
        """On SIGCONT Textual starts again without having stopped, and gains a second reader."""
        if self._is_on:
            self.suspend_application_mode()
        super().resume_application_mode()
        self._app.call_later(self._app.refresh, layout=True)
