"""Standing text: the keys that matter most, and the teaser's one paragraph."""

from textwrap import wrap

from ..inks import SOFT, Inks
from .canvas import Canvas, Line, width

WRITES = "write_kick write_snare write_cowbell write_crash write_rest"
# The acts of each hint, its word, and how late it gives way to a narrow window.
HINTS = (
    ("take_over", "take over", 9),
    ("play", "play", 8),
    (WRITES, "write", 6),
    ("", "move", 5),
    ("lighter heavier", "weigh", 4),
    ("bias_down bias_up", "bias", 4),
    ("bpm_down bpm_up", "tempo", 2),
    ("undo", "undo", 3),
    ("forget", "forget", 1),
    ("open", "open", 1),
    ("palette", "commands", 2),
    ("help", "help", 7),
    ("quit", "quit", 7),
)
TEASER_WORDS = ("take over", "play", "bias", "help", "quit")
INVITATION = (
    "A machine walks a tree of drum phrases. Bias leans it to the heavy branches or the light. "
    "Widen the window to write."
)


class Hints(Canvas):
    _drawn_for: object = None

    def draw(self, ink: Inks) -> list[Line]:
        is_copy, is_playing = self.instrument.session.copy_of, self.instrument.machine.playing
        is_teaser = self.screen.has_class("teaser")
        if (state := (is_copy, is_playing, is_teaser, ink, self.columns)) == self._drawn_for:
            return self._drawn
        self._drawn_for = state
        hints = []
        for acts, word, rank in HINTS:
            keys = "".join(map(self.desk.keymap.key, acts.split())) if acts else "←↓↑→"
            if (
                keys
                and (is_copy or acts != "take_over")
                and (word in TEASER_WORDS or not is_teaser)
            ):
                word = "stop" if word == "play" and is_playing else word
                hints.append((rank, [ink(keys, "finger"), ink(f" {word}  ", strength=SOFT)]))
        while sum(width(hint) for _, hint in hints) > self.columns + 2:
            hints.remove(min(hints, key=lambda hint: hint[0]))
        return [[segment for _, hint in hints for segment in hint]]


class Invitation(Canvas):
    def draw(self, ink: Inks) -> list[Line]:
        return [[ink(line, strength=SOFT)] for line in wrap(INVITATION, self.columns)]
