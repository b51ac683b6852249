"""The sound panel: how loud the present score is and what it sounds like, beside a pinned state.

What needs `analysis` is imported late, to keep it from the first paint.
"""

import textwrap

from ... import printable
from ...engine.instrument.analyzer import Measured
from ..inks import SOFT, Inks
from .canvas import Canvas, Line, width

HEAD_LINES = 2
LEAST_SPECTRUM_LINES, MOST_SPECTRUM_LINES = 3, 9
LEAST_BARS = 4  # before any room goes to the spectrum
FIRST_WAIT = "It hears eight bars of the walk, and makes no sound. The first time takes a moment."


class SoundPanel(Canvas):
    _look: object = None

    def draw(self, ink: Inks) -> list[Line]:
        latest, pinned = self.instrument.analyzer.latest, self.instrument.analyzer.pinned
        if latest is None:
            return [[ink("Measuring…")], [], *self._wrapped(ink, FIRST_WAIT)]
        if (look := (latest, pinned, self.columns, self.lines, ink)) != self._look:
            self._look, self._body = look, self._figures(ink, latest, pinned)
        return [self._verdict(ink, latest), self._comparison(ink, latest, pinned), *self._body]

    def _verdict(self, ink: Inks, latest: Measured) -> Line:
        from ...analysis.words import character

        if not latest.report:
            line = [ink("Not measured", "alarm")]
        elif latest.lufs is None:
            line = [ink(f"✗ {character(latest.report)}", "alarm", bold=True)]
        else:
            line = [ink(f"{latest.lufs:.1f} LUFS", bold=True), ink(" ✓ vetted", "good")]
        if latest.stamp == self.instrument.heard_score.stamp:
            return line
        note = "updating…"
        if width(line) + len(note) >= self.columns:
            line = line[:1]
        return [*line, ink(note.rjust(self.columns - width(line)), strength=SOFT)]

    def _comparison(self, ink: Inks, latest: Measured, pinned: Measured | None) -> Line:
        from .meters import PIN, PIN_HUE

        key = self.app.keymap.key("pin")
        if not pinned:
            return [ink(key, PIN_HUE), ink(" pins this, to compare", strength=SOFT)] if key else []
        if pinned.stamp == latest.stamp:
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

    def _figures(self, ink: Inks, latest: Measured, pinned: Measured | None) -> list[Line]:
        from .meters import SHOWN, meters, spectrum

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
