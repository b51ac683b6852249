"""The session's name, and the one that is cued to follow it."""

from ... import printable
from ..inks import SOFT, Inks
from .canvas import Canvas, Line, clipped, width


class Title(Canvas):
    def draw(self, ink: Inks) -> list[Line]:
        session, pending = self.instrument.session, self.instrument.cued
        title = printable(session.title) + "*" * session.differs_from_file
        cued = f" → {printable(pending.title)}" if pending else ""
        line = [ink("possibles", "finger", bold=True), ink(" · ", strength=SOFT)]
        if width(line) + len(title + cued) >= self.columns:
            line = []
        room = self.columns - width(line) - 1
        cued = clipped(cued, max(room // 2, room - len(title)))
        return [[*line, ink(clipped(title, room - len(cued))), ink(cued, "good", bold=True)]]
