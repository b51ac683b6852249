"""The idea in a few lines, and the keys as this user has them."""

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from ... import printable
from ..base import BaseApp
from ..widgets.hints import WRITES
from .dialog import Dialog

IDEA = (
    "You never place a note. You write a [b]tree[/] of what may follow what and [b]weight[/] "
    "its branches; the machine [b]○[/] walks it aloud, root to leaf, a phrase at a time. You "
    "write from the finger [$primary]■[/], in silence. Bars are weights, as you wrote them; edges "
    "are the odds now. [b]Bias[/] leans those: −1 to the heavy branches, +0.5 to all alike, +1 to "
    "the light."
)
# The acts of a line, or its keys if they cannot be changed, and what they do.
KEYS = (
    (WRITES, "write ● ◆ ▲ ✱ ·"),
    ("lighter heavier", "lighter (or cut), heavier"),
    ("step_back", "step back"),
    ("undo redo", "undo, redo"),
    ("copy graft", "copy branch, graft it"),
    ("forget", "forget the tree"),
    ("=← →", "to parent, into branch"),
    ("=↑ ↓", "among siblings"),
    ("previous_row next_row", "row by row"),
    ("previous_fork next_fork", "fork by fork"),
    ("fold", "fold, unfold"),
    ("root", "to the root"),
    ("=tab", "next control"),
    ("palette", "every command"),
    ("play", "play, stop"),
    ("bias_down bias_up bias_reset", "bias down, up, centre"),
    ("bias_down_fine bias_up_fine", "bias, finely"),
    ("bpm_down bpm_up bpm_down_far bpm_up_far", "tempo by 1, by 10"),
    ("go_home", "send the machine home"),
    ("mute_kick mute_snare mute_cowbell mute_crash", "mute"),
    ("cue_5 cue_6 cue_7 cue_8 cue_9", "cue a session"),
    ("assign_5 … assign_9", "put this one on a key"),
    ("open", "switch session, load"),
    ("save", "save to a file"),
    ("sound_panel pin", "describe the sound, pin it"),
    ("browse", "browse samples"),
    ("take", "keep the take"),
    ("quit", "quit"),
)
KEY_COLUMNS, WORD_COLUMNS = 10, 27


class Help(Dialog[None]):
    CLOSED_BY = ("help", "quit")

    def compose(self) -> ComposeResult:
        with self.box("possibles", "esc closes"):
            yield Static(Content.from_markup(f"{IDEA}\n"))
            yield Static(id="keys")

    def on_resize(self, event: events.Resize) -> None:
        entries = [self._entry(acts, words) for acts, words in KEYS]
        rows = len(entries) if self.size.width < 80 else (len(entries) + 1) // 2
        lines = [Content().join(entries[row::rows]).rstrip() for row in range(rows)]
        self.query_one("#keys", Static).update(Content("\n").join(lines))

    def _entry(self, acts: str, words: str) -> Content:
        named = [act if act == "…" else self.app.keymap.key(act) for act in acts.split()]
        keys = acts[1:] if acts.startswith("=") else printable(" ".join(named))
        return Content.assemble((f"{keys:>{KEY_COLUMNS}} ", "$primary"), f"{words:<{WORD_COLUMNS}}")


def show(app: BaseApp) -> None:
    app.push_screen(Help())
