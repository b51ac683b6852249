"""Everything that the instrument can be told to do, by keys, mouse or remote control."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..score import RANGES
from ..sessions import CUE_KEYS
from ..tree import SOUNDS
from ..words import counted
from . import kits
from .core import Core

SWITCH = (0, 1)


class Command(NamedTuple):
    name: str
    value: Any = None  # for a switch, None toggles it
    layer: int | None = None  # from 0. For a setting that only layers have, None is the focused one
    is_step: bool = False  # the value is added to the present one
    is_edit: bool = False  # a setting's move goes into the undo history
    is_confirmed: bool = False  # it need not ask


@dataclass(frozen=True)
class Rule:
    run: Callable[[Core, Command], object]
    is_remote: bool = False  # a controller may send it: it performs, and touches no tree or file
    range: tuple[float, float] | None = None
    read: Callable[[Core, int | None], Any] = lambda *_: None  # its present value, in a layer
    asks: Callable[[Core], str | None] = lambda _: None  # its question, if it needs one now
    awaits: str = ""  # without a value it takes the next symbol to be written, and asks so


def strip_command(name: str, symbol: int | None) -> str:
    return name if symbol is None else f"strip/{symbol + 1}/{name}"


def _setting(name: str, symbol: int | None = None, *, is_remote: bool = True) -> Rule:
    def run(core: Core, command: Command) -> None:
        value = bool(command.value) if name == "mute" else command.value
        core.set(name, value, symbol, command.layer, is_edit=command.is_edit or not is_remote)

    limits = SWITCH if name == "mute" else RANGES.get(name)
    return Rule(run, is_remote, limits, lambda core, layer: core.get(name, symbol, layer))


def _for_each_strip_and_key() -> Iterator[tuple[str, Rule]]:
    def cue(key: int) -> Rule:
        return Rule(lambda core, _: core.cue(key), is_remote=True)

    for sound in SOUNDS:
        for name in ("gain", "pan", "mute"):
            yield strip_command(name, sound), _setting(name, sound)
        for name in ("sample", "voice", "velocity", "note"):
            yield strip_command(name, sound), _setting(name, sound, is_remote=False)
    yield from ((f"cue_{key}", cue(key)) for key in CUE_KEYS)


def _if_any(text: str, count: Callable[[Core], int]) -> Callable[[Core], str | None]:
    return lambda core: f"{text}, {counted(n, 'motif')}?" if (n := count(core)) else None


COMMANDS: dict[str, Rule] = {
    # Performing
    **{n: _setting(n) for n in ("bias", "bpm", "master", "drive", "glue", "reverb", "mute")},
    **dict(_for_each_strip_and_key()),
    "playing": Rule(lambda i, c: i.play(bool(c.value)), True, SWITCH, lambda i, _: i.is_playing),
    "play": Rule(lambda i, _: i.play(not i.is_playing), is_remote=True),
    "go_home": Rule(lambda i, _: i.go_home(), is_remote=True),
    "take": Rule(lambda i, _: i.keep_take(), is_remote=True),
    "take_last": Rule(lambda i, c: i.keep_take(c.value)),
    "tap": Rule(lambda i, _: i.tap(), is_remote=True),
    # Writing
    "write": Rule(lambda i, c: i.editor.write(c.value)),
    "change": Rule(lambda i, c: i.editor.hand.change(c.value), awaits="Change this cell to"),
    "vary": Rule(lambda i, c: i.editor.vary(c.value), awaits="Vary this cell with"),
    "insert": Rule(lambda i, c: i.editor.hand.insert(c.value), awaits="After this cell, insert"),
    "delete": Rule(
        lambda i, _: i.editor.delete(),
        asks=_if_any("Cut this branch", lambda i: i.editor.hand.delete_cuts),
    ),
    "heavier": Rule(lambda i, _: i.editor.hand.heavier()),
    "lighter": Rule(
        lambda i, _: i.editor.lighter(),
        asks=_if_any("Cut this branch", lambda i: i.editor.hand.lighter_cuts),
    ),
    "weigh_phrase": Rule(lambda i, c: i.editor.hand.weigh_phrase(c.value)),
    "step_back": Rule(lambda i, _: i.editor.hand.step_back()),
    "undo": Rule(lambda i, _: i.editor.undo()),
    "redo": Rule(lambda i, _: i.editor.undo(forward=True)),
    "copy": Rule(lambda i, _: i.editor.copy()),
    "graft": Rule(lambda i, _: i.editor.graft()),
    "forget": Rule(
        lambda i, _: i.editor.forget(),
        asks=_if_any("Forget the whole tree", lambda i: len(i.editor.tree)),
    ),
    # Layers and the grid
    "add_layer": Rule(lambda i, c: i.editor.add_layer(c.value)),
    "copy_layer": Rule(lambda i, _: i.editor.copy_layer()),
    "remove_layer": Rule(
        lambda i, _: i.editor.remove_layer(),
        asks=_if_any("Remove this layer", lambda i: len(i.editor.tree) * (len(i.score.trees) > 1)),
    ),
    "move_layer": Rule(lambda i, c: i.editor.move_layer(c.value)),
    "layer_bias": Rule(
        lambda i, c: i.set("bias", c.value, None, i.editor.focus),
        read=lambda i, _: i.settings.bias_of(i.editor.focus),
    ),
    "name": _setting("name", is_remote=False),
    "strip": Rule(lambda i, c: kits.edit_strip(i, *c.value)),
    "kit": Rule(lambda i, c: kits.put_kit(i, *c.value)),
    "keep_kit": Rule(lambda i, _: kits.toggle_keeping(i)),
    "grid": Rule(lambda i, c: i.editor.set_grid(*c.value)),
    # Moving
    "point": Rule(lambda i, c: i.editor.point(c.value, c.layer)),
    "last_phrase": Rule(lambda i, _: i.point_at_last_phrase()),
    "move_in": Rule(lambda i, _: i.editor.move_in()),
    "move_out": Rule(lambda i, _: i.editor.move_out()),
    "move_sibling": Rule(lambda i, c: i.editor.move_sibling(c.value)),
    "move_row": Rule(lambda i, c: i.editor.move_row(c.value)),
    "move_fork": Rule(lambda i, c: i.editor.move_fork(c.value)),
    "focus_layer": Rule(lambda i, c: i.editor.move_layer_focus(c.value)),
    "fold": Rule(lambda i, _: i.editor.fold()),
    "runs": Rule(lambda i, _: i.editor.toggle_runs()),
    # The rest
    "open": Rule(lambda i, c: i.open(c.value)),
    "listen": Rule(lambda i, _: i.listen()),
    "take_over": Rule(lambda i, _: i.take_over()),
    "assign": Rule(lambda i, c: i.assign(c.value, i.session.name)),
    "assign_other": Rule(lambda i, c: i.assign(*c.value)),
    "sound_panel": Rule(lambda i, _: i.analyzer.toggle()),
    "pin": Rule(lambda i, _: i.analyzer.pin(i.heard_score)),
    "prefer": Rule(lambda i, c: i.rig.prefer(*c.value)),
    "quit": Rule(lambda i, _: i.quit(), asks=lambda i: "Quit while playing?" * i.is_playing),
    "quit_now": Rule(lambda i, _: i.quit()),
}
# Those that change the trees, the layers, the strips' sounds or the grid. Each ends listening.
EDITS = {
    *("write", "change", "vary", "insert", "delete", "heavier", "lighter", "weigh_phrase"),
    *("graft", "forget", "add_layer", "copy_layer", "remove_layer", "move_layer", "name"),
    *("strip", "kit", "grid"),
    *(name for name, rule in _for_each_strip_and_key() if not rule.is_remote),
}
