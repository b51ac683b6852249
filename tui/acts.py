"""Everything that a person can do, by name. Keys, controls, help and the palette all read this."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING

from ..engine.instrument import opening
from ..engine.score import Settings
from ..engine.sessions import CUE_KEYS
from ..engine.tree import ROOT, SOUNDS, Symbol

if TYPE_CHECKING:
    from .app import Possibles

Run = Callable[["Possibles"], object]
Group = Enum("Group", "PLAY WRITE MOVE MIX SESSIONS SOUND GENERAL")

PLAY, WRITE, MOVE, MIX, SESSIONS, SOUND, GENERAL = Group
FADER_STEP = 0.05
MASTER_LABELS = {"master": "master", "drive": "drive", "glue": "glue", "reverb": "room"}


@dataclass(frozen=True)
class Act:
    name: str  # as config.toml knows it
    title: str
    group: Group
    keys: tuple[str, ...]
    run: Run
    in_teaser: bool = False  # whether a narrow window offers it


def setting_name(name: str, sound: Symbol | None) -> str:
    """The stem of the acts that move a setting: `_up`, `_down` and `_reset` follow it."""
    return name if sound is None else f"{sound.word}_{name}"


def _act(name: str, title: str, group: Group, keys: str, run: Run, in_teaser: bool = False) -> Act:
    return Act(name, title, group, tuple(keys.split()), run, in_teaser)


def _dialog(module: str, function: str) -> Run:
    """Dialogs are imported when they are first opened, since the first paint needs none."""
    return lambda app: getattr(import_module(f".dialogs.{module}", __package__), function)(app)


def _playing() -> Iterator[Act]:
    yield _act("play", "Play or stop", PLAY, "space", lambda a: a.instrument.play_or_stop(), True)
    yield _act("go_home", "Send the machine home", PLAY, "z", lambda a: a.instrument.go_home())
    yield from _steps("bias", "Bias", PLAY, {"": (0.05, "] ["), "_fine": (0.01, "} {")}, "0")
    yield from _steps("bpm", "Tempo", PLAY, {"": (1, ". ,"), "_far": (10, "> <")})
    yield _act("grid", "Set the grid", PLAY, "", _dialog("choices", "grid"))


def _writing() -> Iterator[Act]:
    def write(symbol: Symbol, key: str) -> Act:
        name, title = f"write_{symbol.word}", f"Write {symbol.word}"
        return _act(name, title, WRITE, key, lambda a: a.editor.write(symbol))

    yield from map(write, Symbol, "asdfg")
    yield _act("heavier", "Heavier", WRITE, "p +", lambda a: a.editor.heavier())
    yield _act("lighter", "Lighter", WRITE, "o -", lambda a: a.editor.lighter(a.pressed_s))
    yield _act("step_back", "Step back", WRITE, "backspace", lambda a: a.editor.hand.step_back())
    yield _act("undo", "Undo", WRITE, "u", lambda a: a.editor.undo())
    yield _act("redo", "Redo", WRITE, "ctrl+r", lambda a: a.editor.redo())
    yield _act("copy", "Copy the branch", WRITE, "c", lambda a: a.editor.copy())
    yield _act("graft", "Graft the copy here", WRITE, "v", lambda a: a.editor.graft())
    yield _act("forget", "Forget the tree", WRITE, "x", lambda a: a.editor.forget(a.pressed_s))


def _moving() -> Iterator[Act]:
    def both_ways(
        what: str, keys: tuple[str, str], move: Callable[["Possibles", int], None]
    ) -> Iterator[Act]:
        yield _act(f"next_{what}", f"Next {what}", MOVE, keys[0], lambda a: move(a, 1))
        yield _act(f"previous_{what}", f"Previous {what}", MOVE, keys[1], lambda a: move(a, -1))

    def to_root(app: "Possibles") -> None:
        app.editor.point(ROOT)
        app.surface.focus_tree()
        app.clear_notifications()

    yield _act("move_in", "Into the first branch", MOVE, "l", lambda a: a.editor.move_in())
    yield _act("move_out", "To the parent", MOVE, "h", lambda a: a.editor.move_out())
    yield from both_ways("sibling", ("", ""), lambda a, way: a.editor.move_sibling(way))
    yield from both_ways("row", ("j", "k"), lambda a, way: a.editor.move_row(way))
    yield from both_ways("fork", ("pagedown", "pageup"), lambda a, way: a.editor.move_fork(way))
    yield _act("fold", "Fold or unfold", MOVE, "enter", lambda a: a.editor.fold())
    yield _act("root", "To the root", MOVE, "escape", to_root)


def _mixing() -> Iterator[Act]:
    def mute(sound: Symbol) -> Act:
        def run(app: "Possibles") -> None:
            app.instrument.set("mute", not app.instrument.get("mute", sound), sound)

        return _act(f"mute_{sound.word}", f"Mute {sound.word}", MIX, str(sound + 1), run)

    steps = {"": (FADER_STEP, "")}
    yield from map(mute, SOUNDS)
    for sound in SOUNDS:
        yield from _steps("gain", f"{sound.word.title()} level", MIX, steps, sound=sound)
        yield from _steps("pan", f"{sound.word.title()} pan", MIX, steps, sound=sound)
    for name, label in MASTER_LABELS.items():
        yield from _steps(name, label.title(), MIX, steps)


def _steps(
    name: str,
    title: str,
    group: Group,
    steps: dict[str, tuple[float, str]],
    reset_keys: str = "",
    sound: Symbol | None = None,
) -> Iterator[Act]:
    """Up, down and reset for a setting. `steps` gives each suffix its size and its two keys."""
    stem, in_teaser = setting_name(name, sound), name == "bias"
    ways = ("right", "left") if name == "pan" else ("up", "down")

    def nudge(step: float) -> Run:
        return lambda a: a.instrument.nudge(name, step, sound)

    def reset(app: "Possibles") -> None:
        app.instrument.set(name, Settings().get(name, sound), sound)

    for suffix, (step, keys) in steps.items():
        up, _, down = keys.partition(" ")
        by = f" by {step:g}" if len(steps) > 1 else ""
        yield _act(
            f"{stem}_up{suffix}", f"{title} {ways[0]}{by}", group, up, nudge(step), in_teaser
        )
        yield _act(
            f"{stem}_down{suffix}", f"{title} {ways[1]}{by}", group, down, nudge(-step), in_teaser
        )
    yield _act(f"{stem}_reset", f"{title} to its default", group, reset_keys, reset, in_teaser)


def _sessions() -> Iterator[Act]:
    def cue(key: int) -> Iterator[Act]:
        def run(app: "Possibles") -> None:
            opening.cue(app.instrument, key, app.desk.keymap.key(f"assign_{key}"))

        def assign(app: "Possibles") -> None:
            opening.assign(app.instrument, key)

        yield _act(f"cue_{key}", f"Cue the session on key {key}", SESSIONS, str(key), run)
        yield _act(f"assign_{key}", f"Put this session on key {key}", SESSIONS, f"f{key}", assign)

    def take_over(app: "Possibles") -> None:
        opening.take_over(app.instrument)

    yield _act(
        "open", "Switch session or load a file", SESSIONS, "ctrl+o", _dialog("files", "load")
    )
    yield _act("save", "Save to a file", SESSIONS, "ctrl+s", _dialog("files", "save"))
    yield _act("take_over", "Take over from the other window", SESSIONS, "t", take_over, True)
    for key in CUE_KEYS:
        yield from cue(key)


def _sound() -> Iterator[Act]:
    yield _act("sound_panel", "Sound panel", SOUND, "i", lambda a: a.surface.sound_panel.toggle())
    yield _act(
        "pin", "Pin the sound, to compare", SOUND, "I", lambda a: a.surface.sound_panel.pin()
    )
    yield _act("browse", "Browse samples", SOUND, "b", _dialog("samples", "browse"))
    yield _act("take", "Keep the take", SOUND, "r", _dialog("studio", "keep_take"), True)
    yield _act("midi_out", "Choose the MIDI output", SOUND, "", _dialog("studio", "midi_out"))
    yield _act("device", "Choose the sound device", SOUND, "", _dialog("listening", "device"), True)
    yield _act(
        "ear_delay", "Delay the trace for a listener", SOUND, "", _dialog("listening", "delay")
    )


def _general() -> Iterator[Act]:
    yield _act("theme", "Choose a theme", GENERAL, "", _dialog("choices", "theme"), True)
    yield _act("help", "Help", GENERAL, "?", _dialog("help", "show"), True)
    yield _act("palette", "Command palette", GENERAL, "ctrl+p", _dialog("choices", "command"), True)
    yield _act("quit", "Quit", GENERAL, "q", lambda a: a.ask_to_quit(), True)
    yield _act("quit_now", "Quit at once", GENERAL, "ctrl+q ctrl+c", lambda a: a.exit(), True)


ACTS = {
    act.name: act
    for group in (_playing, _writing, _moving, _mixing, _sessions, _sound, _general)
    for act in group()
}
