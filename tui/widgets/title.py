"""The session's name, the one that is cued to follow it, and those on the cue keys."""

from ... import printable
from ..inks import SOFT, Inks
from .canvas import Canvas, Line, clipped, width


class Title(Canvas):
    def state(self) -> tuple[str, str]:
        session, cued = self.instrument.session, self.instrument.cued
        after = f" → {cued.title}" if cued else " ● listening" * bool(self.instrument.listening)
        return session.title + "*" * session.differs_from_file, after

    def draw(self, ink: Inks) -> list[Line]:
        title, cued = map(printable, self.state())
        line = [ink("possibles", "finger", bold=True), ink(" · ", strength=SOFT)]
        if width(line) + len(title + cued) >= self.columns:
            line = []
        room = self.columns - width(line) - 1
        cued = clipped(cued, max(room // 2, room - len(title)))
        return [[*line, ink(clipped(title, room - len(cued))), ink(cued, "good", bold=True)]]


class CueKeys(Canvas):
    """It takes a line only while some session is on a key."""

    def state(self) -> tuple[dict[int, str], str, str | None]:
        cued = self.instrument.cued
        return self.instrument.cues, self.instrument.session.name, cued.name if cued else None

    def draw(self, ink: Inks) -> list[Line]:
        (cues, current, cued), line = self.state(), Line()
        for number, name in sorted(cues.items()):
            key = self.app.keymap.key(f"cue_{number}")
            text = clipped(printable(name), (self.columns + 2) // len(cues) - len(key) - 3)
            hue, is_lit = "good" if name == cued else "text", name in (current, cued)
            line += [
                ink(f"{key} ", "finger"),
                ink(f"{text}  ", hue, 1 if is_lit else SOFT, bold=is_lit),
            ]
        return [line]
