"""What a person can do at the screen, by name. Keys, controls, help and the palette read this."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

from ..engine.instrument import Command
from ..engine.instrument.commands import strip_command
from ..engine.score import Settings
from ..engine.sessions import CUE_KEYS
from ..engine.tree import ROOT, SOUNDS, Symbol

Group = Enum("Group", "PLAY WRITE MOVE MIX OTHER")
PLAY, WRITE, MOVE, MIX, OTHER = Group
FADER_STEP = 0.05
MASTER_LABELS = {"master": "master", "drive": "drive", "glue": "glue", "reverb": "room"}
IN_TEASER = ("play", "bias", "take", "device", "theme", "help", "palette", "quit")  # or begin so


@dataclass(frozen=True)
class Act:
    name: str  # as config.toml knows it
    title: str
    group: Group
    keys: tuple[str, ...] = ()
    command: Command | None = None
    dialog: str = ""  # the module and the function that open it
    strip: Symbol | None = None  # whose name, in the focused layer, takes the title's {}

    @property
    def in_teaser(self) -> bool:
        """Whether a narrow window offers it."""
        return self.name.startswith(IN_TEASER)

    def as_edit(self) -> "Act":
        """Bias and tempo are played, and not undone, unless it is their fader that is moved."""
        return replace(self, command=self.command and self.command._replace(is_edit=True))


def setting_name(name: str, sound: Symbol | None) -> str:
    """The stem of the acts that move a setting: `_up`, `_down` and `_reset` follow it."""
    return name if sound is None else f"{sound.word}_{name}"


def _act(
    name: str,
    title: str,
    group: Group,
    keys: str,
    command: Command | None = None,
    strip: Symbol | None = None,
) -> Act:
    command = (command or Command(name))._replace(is_edit=group is MIX)
    return Act(name, title, group, tuple(keys.split()), command, strip=strip)


def _dialog(name: str, title: str, keys: str, dialog: str, group: Group = OTHER) -> Act:
    return Act(name, title, group, tuple(keys.split()), dialog=dialog)


def _steps(
    name: str,
    title: str,
    group: Group,
    steps: dict[str, tuple[float, str]],
    reset_keys: str = "",
    sound: Symbol | None = None,
) -> Iterator[Act]:
    """Up, down and reset for a setting. `steps` gives each suffix its size and its two keys."""
    stem, command = setting_name(name, sound), strip_command(name, sound)
    words = ("right", "left") if name == "pan" else ("up", "down")
    for suffix, (step, keys) in steps.items():
        by = f" by {step:g}" if len(steps) > 1 else ""
        for way, word, key, sign in zip(
            ("up", "down"), words, keys.split(" "), (1, -1), strict=True
        ):
            nudge = Command(command, sign * step, is_step=True)
            yield _act(f"{stem}_{way}{suffix}", f"{title} {word}{by}", group, key, nudge, sound)
    reset = Command(command, Settings().get(name, sound))
    yield _act(f"{stem}_reset", f"{title} to its default", group, reset_keys, reset, sound)


def _acts() -> Iterator[Act]:
    yield _act("play", "Play or stop", PLAY, "space")
    yield _act("go_home", "Send the machine home", PLAY, "z")
    yield from _steps("bias", "Bias", PLAY, {"": (0.05, "] ["), "_fine": (0.01, "} {")}, "0")
    yield from _steps("bpm", "Tempo", PLAY, {"": (1, ". ,"), "_far": (10, "> <")})
    yield _act("tap", "Tap tempo", PLAY, "T")
    yield _dialog("grid", "Set the grid", "", "choices.grid", PLAY)

    for symbol, key in zip(Symbol, "asdfg", strict=True):
        write = Command("write", symbol)
        yield _act(f"write_{symbol.word}", "Write {}", WRITE, key, write, symbol)
    yield _act("heavier", "Heavier", WRITE, "p +")
    yield _act("lighter", "Lighter", WRITE, "o -")
    yield _act(
        "phrase_heavier", "Make the whole phrase heavier", WRITE, "P", Command("weigh_phrase", 1)
    )
    yield _act(
        "phrase_lighter", "Make the whole phrase lighter", WRITE, "O", Command("weigh_phrase", -1)
    )
    yield _act("change", "Change this cell", WRITE, "e")
    yield _act("vary", "Vary the phrase at this cell", WRITE, "y")
    yield _act("insert", "Insert a cell after this one", WRITE, "n")
    yield _act("delete", "Delete this cell", WRITE, "delete")
    yield _act("step_back", "Step back", WRITE, "backspace")
    yield _act("undo", "Undo", WRITE, "u")
    yield _act("redo", "Redo", WRITE, "ctrl+r")
    yield _act("copy", "Copy the branch", WRITE, "c")
    yield _act("graft", "Graft the copy here", WRITE, "v")
    yield _act("forget", "Forget the tree", WRITE, "x")

    yield _act("move_in", "Into the heaviest branch", MOVE, "l")
    yield _act("move_out", "To the parent", MOVE, "h")
    for what, down, up in ("sibling", "", ""), ("row", "j", "k"), ("fork", "pagedown", "pageup"):
        yield _act(f"next_{what}", f"Next {what}", MOVE, down, Command(f"move_{what}", 1))
        yield _act(f"previous_{what}", f"Previous {what}", MOVE, up, Command(f"move_{what}", -1))
    yield _act("fold", "Fold or unfold", MOVE, "enter")
    yield _act("root", "To the root", MOVE, "escape", Command("point", ROOT))
    yield _act("last_phrase", "To the phrase just heard", MOVE, ";")
    yield _act("runs", "A row for each run, or each motif", OTHER, "w")

    yield _act("next_layer", "Next layer", MOVE, "J shift+down", Command("focus_layer", 1))
    yield _act("previous_layer", "Previous layer", MOVE, "K shift+up", Command("focus_layer", -1))
    yield _dialog("new_layer", "New layer", "N", "layers.new")
    yield _dialog("rename_layer", "Rename the layer", "", "layers.rename")
    yield _act("copy_layer", "Copy the layer", WRITE, "")
    yield _act("remove_layer", "Remove the layer", WRITE, "")
    yield _dialog("voices", "Choose a strip's voice, velocity or note", "V", "layers.voices")
    yield _dialog("layer_bias", "Give the layer its own bias", "", "layers.bias")
    for word, way, key in ("up", 1, ")"), ("down", -1, "("):
        yield _act(
            f"move_layer_{word}", f"Move the layer {word}", WRITE, "", Command("move_layer", -way)
        )
        lean = Command("layer_bias", 0.05 * way, is_step=True)
        yield _act(f"layer_bias_{word}", f"The layer's own bias {word}", PLAY, key, lean)
    yield _act("mute_layer", "Mute the layer", MIX, "m", Command("mute"))

    steps = {"": (FADER_STEP, " ")}
    for sound in SOUNDS:
        mute = Command(strip_command("mute", sound))
        yield _act(f"mute_{sound.word}", "Mute {}", MIX, str(sound + 1), mute, sound)
    for sound in SOUNDS:
        yield from _steps("gain", "{} level", MIX, steps, sound=sound)
        yield from _steps("pan", "{} pan", MIX, steps, sound=sound)
    for name, label in MASTER_LABELS.items():
        yield from _steps(name, label.title(), MIX, steps)

    yield _dialog("open", "Switch session or load a file", "ctrl+o", "files.load")
    yield _dialog("new", "New empty score", "ctrl+n", "choices.new")
    yield _dialog("save", "Save to a file", "ctrl+s", "files.save")
    yield _act("take_over", "Take over from the other window", OTHER, "t")
    for n in CUE_KEYS:
        yield _act(f"cue_{n}", f"Cue the session on key {n}", OTHER, str(n))
        title = f"Put this session on key {n}"
        yield _act(f"assign_{n}", title, OTHER, f"f{n}", Command("assign", n))

    yield _act("sound_panel", "Sound panel", OTHER, "i")
    yield _act("pin", "Pin the sound, to compare", OTHER, "I")
    yield _dialog("browse", "Browse samples", "b", "samples.browse")
    yield _dialog("fill_kit", "Fill every strip from a folder of samples", "B", "samples.fill")
    yield _dialog("borrow_kit", "Take the kit from another session or score", "", "kits.borrow")
    yield _act("keep_kit", "Keep the kit across cues, or stop", OTHER, "")
    yield _dialog("save_with_samples", "Save with samples, to a folder", "", "kits.bundle")
    yield _act("listen", "Listen to the MIDI input, or stop", OTHER, "L")
    yield _act("take", "Keep the take", OTHER, "r")
    for bars, key in (4, ""), (8, "R"), (16, ""):
        title = f"Keep a take of the last {bars} bars"
        yield _act(f"take_{bars}", title, OTHER, key, Command("take_last", bars))
    yield _dialog("midi_out", "Choose the MIDI output", "", "outputs.midi_out")
    yield _dialog("midi_in", "Choose the MIDI input", "", "inputs.midi_in")
    yield _dialog("sync", "Follow a clock: MIDI or Link", "", "inputs.sync")
    yield _dialog("learn_control", "Learn a controller's knob or pad", "", "inputs.learn")
    yield _dialog("osc", "Take OSC", "", "inputs.osc")
    yield _dialog("device", "Choose the sound device", "", "outputs.device")
    yield _dialog("ear_delay", "Delay the trace for a listener", "", "outputs.delay")
    yield _dialog("theme", "Choose a theme", "", "choices.theme")
    yield _dialog("help", "Help", "?", "help.show")
    yield _dialog("palette", "Command palette", "ctrl+p", "choices.command")
    yield _act("quit", "Quit", OTHER, "q")
    yield _act("quit_now", "Quit at once", OTHER, "ctrl+q ctrl+c")


ACTS = {act.name: act for act in _acts()}
