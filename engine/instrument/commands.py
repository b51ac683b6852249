"""Everything that the instrument can be told to do, by keys, mouse or remote control."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..score import RANGES
from ..sessions import CUE_KEYS
from ..tree import SOUNDS
from ..words import counted
from .core import Core

SWITCH = (0, 1)


class Command(NamedTuple):
    name: str
    value: Any = None  # for a switch, None toggles it
    is_step: bool = False  # the value is added to the present one
    is_confirmed: bool = False  # it need not ask


@dataclass(frozen=True)
class Rule:
    run: Callable[[Core, Any], object]  # is given the command's value
    is_remote: bool = False  # a controller may send it: it performs, and touches no tree or file
    range: tuple[float, float] | None = None
    read: Callable[[Core], Any] = lambda _: None  # the present value, if it has a range
    asks: Callable[[Core], str | None] = lambda _: None  # its question, if it needs one now


def _setting(name: str, symbol: int | None = None, *, is_remote: bool = True) -> Rule:
    def run(core: Core, value: Any) -> None:
        core.set(name, bool(value) if name == "mute" else value, symbol)

    limits = SWITCH if name == "mute" else RANGES.get(name)
    return Rule(run, is_remote, limits, lambda core: core.get(name, symbol))


def _for_each_strip_and_key() -> Iterator[tuple[str, Rule]]:
    def cue(key: int) -> Rule:
        return Rule(lambda core, _: core.cue(key), is_remote=True)

    for sound in SOUNDS:
        for name in ("gain", "pan", "mute", "sample"):
            yield strip_command(name, sound), _setting(name, sound, is_remote=name != "sample")
    yield from ((f"cue_{key}", cue(key)) for key in CUE_KEYS)


def strip_command(name: str, symbol: int | None) -> str:
    return name if symbol is None else f"strip/{symbol + 1}/{name}"


def _asks_to_cut(core: Core) -> str | None:
    going = core.editor.hand.lighter_cuts
    return f"Cut this branch, {counted(going, 'motif')}?" if going else None


def _asks_to_forget(core: Core) -> str | None:
    going = len(core.editor.tree)
    return f"Forget the whole tree, {counted(going, 'motif')}?" if going else None


COMMANDS: dict[str, Rule] = {
    **{name: _setting(name) for name in ("bias", "bpm", "master", "drive", "glue", "reverb")},
    **{name: _setting(name, is_remote=False) for name in ("cells_per_beat", "cells_per_bar")},
    **dict(_for_each_strip_and_key()),
    "playing": Rule(lambda c, on: c.play(bool(on)), True, SWITCH, lambda c: c.is_playing),
    "play": Rule(lambda c, _: c.play(not c.is_playing), is_remote=True),
    "go_home": Rule(lambda c, _: c.go_home(), is_remote=True),
    "take": Rule(lambda c, _: c.say(c.rig.takes.keep()), is_remote=True),
    "write": Rule(lambda c, symbol: c.editor.write(symbol)),
    "heavier": Rule(lambda c, _: c.editor.heavier()),
    "lighter": Rule(lambda c, _: c.editor.lighter(), asks=_asks_to_cut),
    "step_back": Rule(lambda c, _: c.editor.hand.step_back()),
    "undo": Rule(lambda c, _: c.editor.undo()),
    "redo": Rule(lambda c, _: c.editor.redo()),
    "copy": Rule(lambda c, _: c.editor.copy()),
    "graft": Rule(lambda c, _: c.editor.graft()),
    "forget": Rule(lambda c, _: c.editor.forget(), asks=_asks_to_forget),
    "point": Rule(lambda c, node: c.editor.point(node)),
    "move_in": Rule(lambda c, _: c.editor.move_in()),
    "move_out": Rule(lambda c, _: c.editor.move_out()),
    "move_sibling": Rule(lambda c, way: c.editor.move_sibling(way)),
    "move_row": Rule(lambda c, way: c.editor.move_row(way)),
    "move_fork": Rule(lambda c, way: c.editor.move_fork(way)),
    "fold": Rule(lambda c, _: c.editor.fold()),
    "open": Rule(Core.open),
    "take_over": Rule(lambda c, _: c.take_over()),
    "assign": Rule(lambda c, key: c.assign(key, c.session.name)),
    "assign_other": Rule(lambda c, key_and_name: c.assign(*key_and_name)),
    "sound_panel": Rule(lambda c, _: c.sound.toggle()),
    "pin": Rule(lambda c, _: c.sound.pin(c.score)),
    "prefer": Rule(lambda c, name_and_value: c.rig.prefer(*name_and_value)),
    "quit": Rule(lambda c, _: c.quit(), asks=lambda c: "Quit while playing?" * c.is_playing),
    "quit_now": Rule(lambda c, _: c.quit()),
}
