"""Two lines: what the machine is doing or asking, and where the sound and the score are going."""

from textwrap import wrap

from ... import printable
from ...engine.instrument.status import State, status
from ...engine.outputs.whereabouts import whereabouts
from ..inks import SOFT, Inks
from .canvas import Canvas, Line, clipped

LINES = 2
MOST_LINES = 5
HUES = {State.STOPPED: "text", State.WARMING: "text", State.SOUNDING: "text"}


class StatusLines(Canvas):
    def draw(self, ink: Inks) -> list[Line]:
        (saving, saving_hue), (text, hue) = self._saving(), self._headline()
        where = whereabouts(self.instrument.rig.output)
        lines = self._wrapped(ink, text, hue, 1)
        if self.instrument.session.trouble:
            lines += self._wrapped(
                ink, f"Not saved: {self.instrument.session.trouble}.", "alarm", 1
            )
        lines += self._wrapped(
            ink, where.text, *(("text", SOFT) if where.is_heard else ("alarm", 1))
        )
        # It stands at the end of the lowest line that leaves it room, at its longest.
        if roomy := [line for line in lines if line[0].cell_length + 10 <= self.columns]:
            line = roomy[-1]
            line.append(ink(saving.rjust(self.columns - line[0].cell_length), saving_hue, SOFT))
        if (height := min(max(len(lines), LINES), MOST_LINES)) != self.lines:
            self.styles.height = height
        return lines

    def _wrapped(self, ink: Inks, text: str, hue: str, strength: float) -> list[Line]:
        parts = [printable(paragraph) for paragraph in text.split("\n")]
        lines = [
            line for part in parts for line in wrap(part, self.columns, break_on_hyphens=False)
        ]
        return [[ink(line, hue, strength)] for line in lines or [""]]

    def _headline(self) -> tuple[str, str]:
        instrument, key = self.instrument, self.desk.keymap.key
        if question := instrument.asker.question:
            return question.text, "alarm"
        if pending := instrument.switch.pending:
            title = clipped(printable(pending.session.title), 40)
            return f"Cued: {title} starts at the next bar line.", "good"
        if instrument.switch.is_opening:
            return "Opening…", "good"
        focused = self.screen.focused
        if isinstance(focused, Canvas) and focused.hint and not self.screen.has_class("teaser"):
            return instrument.message or f"{focused.hint}; {key('root')} for the tree.", "finger"
        if instrument.message:
            return instrument.message, "finger"
        now = status(instrument, key("play"))
        return now.text, HUES.get(now.state, "alarm")

    def _saving(self) -> tuple[str, str]:
        session = self.instrument.session
        if session.trouble:
            return "not saved", "alarm"
        return "saved" if session.saved else "saving", "text"
