"""Standing text: the keys that matter most, and the teaser's one paragraph."""

from textwrap import wrap

from ..inks import SOFT, Inks
from .canvas import Canvas, Line, width

WRITES = "write_kick write_snare write_cowbell write_crash write_rest"
# The acts of each hint, its word, and how late it gives way to a narrow window.
HINTS = (
    ("play", "play", 8),
    (WRITES, "write", 6),
    ("", "move", 5),
    ("lighter heavier", "weigh", 4),
    ("bias_down bias_up", "bias", 4),
    ("bpm_down bpm_up", "tempo", 2),
    ("undo", "undo", 3),
    ("forget", "forget", 1),
    ("open", "open", 1),
    ("sound_panel", "sound", 0),
    ("browse", "samples", 0),
    ("take", "take", 0),
    ("palette", "commands", 2),
    ("help", "help", 7),
    ("quit", "quit", 7),
)
TEASER_WORDS = ("play", "bias", "help", "quit")
INVITATION = "Bias leans the machine to the heavy branches or the light. Widen the window to write."


class Hints(Canvas):
    def state(self) -> tuple[str, bool, bool]:
        focused = self.screen.focused
        hint = focused.hint if isinstance(focused, Canvas) else ""
        return hint, self.instrument.is_playing, self.app.is_teaser

    def draw(self, ink: Inks) -> list[Line]:
        hint, is_playing, is_teaser = self.state()
        if hint and not is_teaser:
            back = f"{self.app.keymap.key('root')} to the tree"
            return [[ink(hint, "finger"), ink(f" · {back}", strength=SOFT)]]
        return [self._keys(ink, is_playing, is_teaser)]

    def _keys(self, ink: Inks, is_playing: bool, is_teaser: bool) -> Line:
        hints = []
        for acts, word, rank in HINTS:
            keys = "".join(map(self.app.keymap.key, acts.split())) if acts else "←↓↑→"
            if keys and (word in TEASER_WORDS or not is_teaser):
                word = "stop" if word == "play" and is_playing else word
                hints.append((rank, [ink(keys, "finger"), ink(f" {word}  ", strength=SOFT)]))
        while sum(width(hint) for _, hint in hints) > self.columns + 2:
            hints.remove(min(hints, key=lambda hint: hint[0]))
        return [segment for _, hint in hints for segment in hint]


class Invitation(Canvas):
    def draw(self, ink: Inks) -> list[Line]:
        return [[ink(line, strength=SOFT)] for line in wrap(INVITATION, self.columns)]
