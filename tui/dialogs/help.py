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
    (WRITES, "write a strip, or a rest"),
    ("lighter heavier", "lighter (or cut), heavier"),
    ("phrase_lighter phrase_heavier", "the whole phrase, likewise"),
    ("change vary insert", "change, vary, insert here"),
    ("delete", "delete the cell"),
    ("step_back", "step back"),
    ("undo redo", "undo, redo"),
    ("copy graft forget", "copy, graft; forget all"),
    ("=← → ↑ ↓", "along, and among siblings"),
    ("previous_row next_row", "row by row"),
    ("previous_fork next_fork", "fork by fork"),
    ("root last_phrase", "to the root; the last heard"),
    ("fold runs", "fold; by runs or motifs"),
    ("previous_layer next_layer new_layer", "layer up, down, new"),
    ("voices browse fill_kit", "voices, samples, fill all"),
    ("play go_home", "play, stop; send it home"),
    ("bias_down bias_up bias_reset", "bias down, up, centre"),
    ("bias_down_fine bias_up_fine layer_bias_down layer_bias_up", "finely; the layer's own"),
    ("bpm_down bpm_up bpm_down_far bpm_up_far", "tempo by 1, by 10"),
    ("mute_kick mute_snare mute_cowbell mute_crash mute_layer", "mute a strip, the layer"),
    ("cue_5 cue_6 cue_7 cue_8 cue_9", "cue a session"),
    ("assign_5 … assign_9", "put this one on a key"),
    ("new listen", "new score; listen to pads"),
    ("open", "switch session, load"),
    ("save", "save to a file"),
    ("sound_panel pin", "describe the sound, pin it"),
    ("take take_8", "keep the take; 8 bars of it"),
    ("=tab", "next control"),
    ("palette", "every command"),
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
