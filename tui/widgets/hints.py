"""Standing text: the keys that matter most, and the teaser's one paragraph."""

from textwrap import wrap

from ..inks import SOFT, Inks
from .canvas import Canvas, Line, width

WRITES = "write_kick write_snare write_cowbell write_crash write_rest"
# The acts of each hint, its word, and how late it gives way: among motifs, and among runs.
HINTS = (
    ("play", "play", 9, 9),
    (WRITES, "write", 7, 7),
    ("", "move", 3, 1),
    ("lighter heavier", "weigh", 6, 2),
    ("change vary insert", "edit", 2, 6),
    ("phrase_lighter phrase_heavier", "phrase", 1, 6),
    ("bias_down bias_up", "bias", 6, 3),
    ("bpm_down bpm_up", "tempo", 2, 1),
    ("mute_kick mute_snare mute_cowbell mute_crash", "mute", 5, None),
    ("next_layer previous_layer", "layer", None, 5),
    ("mute_layer", "mute", None, 5),
    ("new_layer", "new layer", 2, 3),
    ("undo", "undo", 4, 3),
    ("forget", "forget", 1, 0),
    ("runs", "rows", 0, 1),
    ("sound_panel", "sound", 0, 0),
    ("browse", "samples", 0, 0),
    ("take", "take", 0, 0),
    ("palette", "commands", 2, 2),
    ("help", "help", 8, 8),
    ("quit", "quit", 8, 8),
)
TEASER_WORDS = ("play", "bias", "help", "quit")
INVITATION = "Bias leans the machine to the heavy branches or the light. Widen the window to write."


class Hints(Canvas):
    is_control = True

    def state(self) -> tuple[str, bool, bool, bool]:
        focused = self.screen.focused
        hint = focused.hint if isinstance(focused, Canvas) else ""
        return hint, self.instrument.is_playing, self.app.is_teaser, self.instrument.editor.by_runs

    def draw(self, ink: Inks) -> list[Line]:
        hint, is_playing, is_teaser, by_runs = self.state()
        if hint and not is_teaser:
            back = f"{self.app.keymap.key('root')} to the tree"
            return [[ink(hint, "finger"), ink(f" · {back}", strength=SOFT)]]
        return [self._keys(ink, is_playing, is_teaser, by_runs)]

    def _keys(self, ink: Inks, is_playing: bool, is_teaser: bool, by_runs: bool) -> Line:
        hints = []
        for acts, word, *ranks in HINTS:
            keys = "".join(map(self.app.keymap.key, acts.split())) if acts else "←↓↑→"
            keys, rank = keys.replace("1234", "1-4"), ranks[by_runs]
            if keys and rank is not None and (word in TEASER_WORDS or not is_teaser):
                word = "stop" if word == "play" and is_playing else word
                hints.append((rank, [ink(keys, "finger"), ink(f" {word}  ", strength=SOFT)]))
        while sum(width(hint) for _, hint in hints) > self.columns + 2:
            hints.remove(min(hints, key=lambda hint: hint[0]))
        return [segment for _, hint in hints for segment in hint]


class Invitation(Canvas):
    is_control = True

    def draw(self, ink: Inks) -> list[Line]:
        return [[ink(line, strength=SOFT)] for line in wrap(INVITATION, self.columns)]
