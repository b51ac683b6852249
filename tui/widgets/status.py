"""Two lines: what the machine is doing or asking, and where the sound and the score are going."""

from collections.abc import Iterator
from functools import lru_cache
from textwrap import wrap

from ... import printable
from ...engine.instrument.commands import COMMANDS
from ...engine.instrument.status import destination, status, wants_no_device
from ...engine.score.faces import faces
from ..inks import SOFT, Inks
from .canvas import Canvas, Line, clipped, width
from .hints import WRITES

LINES = 2
MOST_LINES = 7


class StatusLines(Canvas):
    def state(self) -> tuple[list[tuple[str, str, float]], str, tuple[str, str]]:
        sound, is_heard, command = destination(self.instrument, self.columns)
        is_calm = is_heard or wants_no_device(self.instrument)
        paragraphs = [
            *self._paragraphs(),
            (sound, "text", SOFT) if is_calm else (sound, "alarm", 1),
        ]
        return paragraphs, command, self._saving()

    def draw(self, ink: Inks) -> list[Line]:
        paragraphs, command, (saving, hue) = self.state()
        lines = [
            [ink(line, hue, strength)]
            for text, hue, strength in paragraphs
            for line in _wrapped(text, self.columns)
        ]
        # This stands at the end of the lowest line that would leave it room at its longest.
        if roomy := [line for line in lines if width(line) + len(" not saved") <= self.columns]:
            spare, keys = self.columns - width(roomy[-1]) - len(" not saved"), self._file_keys(ink)
            keys = keys if width(keys) <= spare and not self.app.is_teaser else []
            roomy[-1] += [ink(" " * (spare - width(keys))), *keys, ink(f"{saving:>10}", hue, SOFT)]
        lines += [
            [ink(part)] for line in command.splitlines() for part in _wrapped(line, self.columns)
        ]
        if (height := min(max(len(lines), LINES), MOST_LINES)) != self.lines:
            self.styles.height = height
        return lines

    def _file_keys(self, ink: Inks) -> Line:
        line = Line()
        for act in ("open", "save"):
            if key := self.app.keymap.key(act).replace("ctrl+", "^"):
                line += [ink(f"  {key}", "finger"), ink(f" {act}", strength=SOFT)]
        return line

    def _paragraphs(self) -> Iterator[tuple[str, str, float]]:
        """Each with its hue and strength."""
        session = self.instrument.session
        yield *self._headline(), 1
        if session.trouble:
            yield f"The session is not saved: {session.trouble}.", "alarm", 1
        if session.copy_of:
            offer = f"Press {self.app.keymap.key('take_over')} to take over."
            yield f"This is a copy: another window has {session.copy_of}. {offer}", "finger", 1

    def _headline(self) -> tuple[str, str]:
        instrument, key = self.instrument, self.app.keymap.key
        if question := instrument.question:
            return f"{question.text} Press {key(question.act) or 'it'} again.", "alarm"
        if instrument.awaiting:
            looks = zip(WRITES.split(), faces(instrument.editor.layer), strict=True)
            keys = ", ".join(f"{key(act)} {its.glyph}" for act, its in looks)
            return f"{COMMANDS[instrument.awaiting].awaits}: {keys}; or esc.", "finger"
        if address := instrument.remote.learning:
            return f"Move the knob or pad that is to send {address}. Any key cancels.", "finger"
        if instrument.message:
            return instrument.message, "finger"
        if cued := instrument.cued:
            title = clipped(printable(cued.title), 40)
            return f"Cued: {title} starts at the next bar line.", "good"
        if instrument.opening_s:
            return "Opening…", "good"
        now = status(instrument, key("play"))
        return now.text, "text" if now.is_expected else "alarm"

    def _saving(self) -> tuple[str, str]:
        session = self.instrument.session
        if session.trouble:
            return "not saved", "alarm"
        return "saved" if session.saved else "saving", "text"


@lru_cache(16)
def _wrapped(text: str, columns: int) -> list[str]:
    return wrap(printable(text), columns, break_on_hyphens=False) or [""]
