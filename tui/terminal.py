"""Textual's driver for a POSIX terminal, made safe against any input and against SIGSTOP."""

import os
import re
import select
import time
from codecs import getincrementaldecoder
from contextlib import suppress

from textual import events, messages
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

POLL_S = 0.1
IDLE_S = 1.0  # after which a paste that has not ended never will
# Textual would take these for keys: an old-style mouse report, and kitty's alternates to a key.
UNREAD = re.compile(rb"\x1b\[M...|(\x1b\[\d+)(?::\d*)+(?=[;u])", re.DOTALL)
IN_BAND_SIZE = (events.Resize, messages.InBandWindowResize)  # the kernel's own word is trusted


class Terminal(LinuxDriver):
    _is_on = False

    def run_input_thread(self) -> None:
        """Textual's own ends the app at a byte that is not UTF-8, or a number that is too large."""
        decode = getincrementaldecoder("utf-8")("replace").decode
        parser, read_s = XTermParser(), time.monotonic()
        while not self.exit_event.is_set():
            data = b""
            if select.select([self.fileno], [], [], POLL_S)[0]:
                with suppress(OSError):
                    data, read_s = os.read(self.fileno, 1 << 16), time.monotonic()
                if not data:  # it has hung up
                    return
            for character in [*decode(UNREAD.sub(rb"\1", data)), ""]:
                try:
                    found = list(parser.feed(character) if character else parser.tick())
                except (ArithmeticError, ValueError):
                    parser, found = XTermParser(), []
                parser.mouse_pixels = False
                for event in found:
                    if not isinstance(event, IN_BAND_SIZE):
                        self.process_message(event)
            if time.monotonic() - read_s > IDLE_S:
                parser, read_s = XTermParser(), time.monotonic()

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
