"""Changes of kit. One that is kept across a cue is only lent: no session is changed by it."""

from typing import Any

from ..kit.kit import Changes, Kit, kit_of, labels, matched, strips_of
from ..words import counted
from .core import Core


def edit_strip(core: Core, symbol: int, values: dict[str, Any]) -> None:
    _edit(core, "voice", {(core.editor.focus, symbol): values})


def put_kit(core: Core, kit: Kit, source: str) -> None:
    """Give every strip what the kit has for its voice, as one step."""
    if not (changes := matched(core.settings, kit)):
        core.say(f"{source} has nothing for these voices.")
        return
    _edit(core, "kit", changes)
    lacking = labels(voice for voice in kit_of(core.settings) if voice not in kit)
    rest = f"It has nothing for {lacking}." if lacking else "It can be undone."
    core.say(f"Took {counted(len(changes), 'strip')} from {source}. {rest}")


def toggle_keeping(core: Core) -> None:
    core.rig.prefer("keep_kit", not core.preferences.keep_kit)
    if core.preferences.keep_kit:
        core.say("The kit now stays across cues. No session's own samples are changed.")
    else:
        core.lend({})
        core.say("Each session now plays its own kit.")


def _edit(core: Core, name: str, changes: Changes) -> None:
    """A voice that is given a sample, or its built-in sound, is no longer lent one."""
    core.editor.edit_strips(name, changes)
    strips = dict(strips_of(core.settings))
    chosen = {strips[place].voice for place, values in changes.items() if "sample" in values}
    core.lend({voice: lent for voice, lent in core.deck.kit.items() if voice not in chosen})
