"""Live MIDI out, as the instrument sees it. On closing, notes are ended and Stop is sent."""

from ..children import Child
from .connection import Connection
from .ports import HopelessError
from .schedule import MidiSettings
from .sender import send


class MidiOut(Connection):
    WHAT, FOUND = "MIDI out", 'MIDI goes to "{}" now.'

    def __init__(self, tap: str | None, name: str, settings: MidiSettings) -> None:
        self._tap, self._settings = tap, settings
        super().__init__(name)

    def update(self, settings: MidiSettings) -> None:
        self._settings = settings
        if child := self._child:
            child.tell(settings)

    def _call(self, child: Child) -> None:
        if not self._tap:
            raise HopelessError("this system refuses shared memory, or our state folder")
        child.call(send, self._tap, self.name, self._settings, hear=self._on_port)
