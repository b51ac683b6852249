"""The sound panel: how loud the present score is and what it sounds like, beside a pinned state."""

import textwrap

from textual.message import Message

from ... import printable
from ...analysis.words import character
from ...engine.render.watching import Seen, Watch
from ..inks import SOFT, Inks
from .canvas import Canvas, Desk, Line, width
from .meters import PIN, PIN_HUE, SHOWN, meters, spectrum

HEAD_LINES = 2
LEAST_SPECTRUM_LINES, MOST_SPECTRUM_LINES = 3, 9
LEAST_BARS = 4  # before any room goes to the spectrum
FIRST_WAIT = "It hears eight bars of the walk, and makes no sound. The first time takes a moment."


class SoundPanel(Canvas):
    class Measured(Message):
        """A report has come in."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.sound = Watch(lambda: self.post_message(self.Measured()))
        self._look: object = None
        self._body: list[Line] = []

    @property
    def is_open(self) -> bool:
        return self.screen.has_class("describing")

    def toggle(self) -> None:
        self.screen.toggle_class("describing")
        if not self.is_open:
            self.sound.rest()

    def pin(self) -> None:
        """Hold the present sound, to compare with. On the pinned sound itself, let it go."""
        if not self.is_open:
            self.toggle()
        self.sound.pin(self.instrument.session.score)

    def on_sound_panel_measured(self) -> None:
        self.redraw()

    def on_unmount(self) -> None:
        self.sound.rest()

    def draw(self, ink: Inks) -> list[Line]:
        if not self.is_open:
            return []
        self.sound.follow(self.instrument.session.score)
        latest, pinned = self.sound.latest, self.sound.pinned
        if latest is None:
            return [[ink("Measuring…")], [], *self._wrapped(ink, FIRST_WAIT)]
        if (look := (latest, pinned, self.columns, self.lines, ink)) != self._look:
            self._look, self._body = look, self._figures(ink, latest, pinned)
        return [self._verdict(ink, latest), self._comparison(ink, latest, pinned), *self._body]

    def _verdict(self, ink: Inks, latest: Seen) -> Line:
        if not latest.report:
            line = [ink("Not measured", "alarm")]
        elif latest.lufs is None:
            line = [ink(f"✗ {character(latest.report)}", "alarm", bold=True)]
        else:
            line = [ink(f"{latest.lufs:.1f} LUFS", bold=True), ink(" ✓ vetted", "good")]
        if self.sound.is_current:
            return line
        note = "updating…"
        if width(line) + len(note) >= self.columns:
            line = line[:1]
        return [*line, ink(note.rjust(self.columns - width(line)), strength=SOFT)]

    def _comparison(self, ink: Inks, latest: Seen, pinned: Seen | None) -> Line:
        key = self.desk.keymap.key("pin")
        if not pinned:
            return [ink(key, PIN_HUE), ink(" pins this, to compare", strength=SOFT)] if key else []
        if pinned.state == latest.state:
            return [
                ink(f"{PIN} pinned", PIN_HUE),
                ink(f" · {key} unpins" * bool(key), strength=SOFT),
            ]
        if pinned.lufs is None:
            return [ink(f"{PIN} the pin is silent", PIN_HUE)]
        line = [ink(f"{PIN} pin {pinned.lufs:.1f}", PIN_HUE)]
        if latest.lufs is not None:
            line.append(ink(f" · now {round(latest.lufs - pinned.lufs, 1) + 0:+.1f} LU"))
        return line

    def _figures(self, ink: Inks, latest: Seen, pinned: Seen | None) -> list[Line]:
        now, before = latest.report, pinned.report if pinned else None
        if not (now and now.descriptors):
            words = f"Quarantined: {now.detail}." if now else f"{latest.trouble}."
            return [[], *self._wrapped(ink, words[0].upper() + words[1:], strength=1)]
        drawn = self._wrapped(ink, now.detail, "alarm", 1)[:2]
        lines = self.lines - HEAD_LINES - len(drawn)
        if lines < LEAST_BARS + LEAST_SPECTRUM_LINES:
            return drawn + meters(ink, now, before, self.columns, lines)
        air: list[Line] = [[]] * (lines > len(SHOWN) + 2 * LEAST_SPECTRUM_LINES)
        bars = [*air, *meters(ink, now, before, self.columns, lines - LEAST_SPECTRUM_LINES), *air]
        lines = min(lines - len(bars), MOST_SPECTRUM_LINES)
        return drawn + bars + spectrum(ink, now, before, self.columns, lines)

    def _wrapped(
        self, ink: Inks, text: str, hue: str = "text", strength: float = SOFT
    ) -> list[Line]:
        return [[ink(line, hue, strength)] for line in textwrap.wrap(printable(text), self.columns)]
