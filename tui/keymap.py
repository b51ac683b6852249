"""Which key does which act: the defaults, under the `[keys]` table of the user's config."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from textual import events

NAMED_KEY = re.compile(
    r"((alt|ctrl|shift)\+)*(space|enter|escape|backspace|delete|insert|end|page(up|down)|f\d\d?)"
    r"|((alt|ctrl|shift)\+)+(\S|up|down|left|right|home)"
)
# The letters of Russian, Greek and Hebrew keyboards, and the Latin ones on the same keys.
LATIN_KEYS = str.maketrans(
    "йцукенгшщзфывапролдячсмить" + "ςερτυθιοπασδφγηξκλζχψωβνμ" + "קראטוןםפשדגכעיחלךזסבהנמצ",
    "qwertyuiopasdfghjklzxcvbnm" + "wertyuiopasdfghjklzxcvbnm" + "ertyuiopasdfghjklzxcvbnm",
)
# Keys that a config may have taken while they had no act. Their acts give way without a word.
YIELDING = {*"BJKNmweynPO;TLVR()", "shift+down", "shift+up", "delete", "ctrl+n"}
SHORT_NAMES = {"escape": "esc", "pagedown": "pgdn", "pageup": "pgup", "delete": "del"}


class Keymap:
    def __init__(self, defaults: Mapping[str, tuple[str, ...]], chosen: Mapping[str, Any]) -> None:
        """`defaults` and `chosen` give keys by act. A chosen key is taken from its default act."""
        self.mistakes: list[str] = []
        own: dict[str, str] = {}
        replaced = {name for name, keys in chosen.items() if self._take(name, keys, defaults, own)}
        kept = {
            key: name for name, keys in defaults.items() if name not in replaced for key in keys
        }
        self._acts = own | {key: name for key, name in kept.items() if key not in own}
        self._keys: dict[str, list[str]] = {}
        for key, name in self._acts.items():
            self._keys.setdefault(name, []).append(SHORT_NAMES.get(key, key))
        if lost := [
            name for key, name in kept.items() if name not in self._keys and key not in YIELDING
        ]:
            self.mistakes.append(f"no key is left for {', '.join(dict.fromkeys(lost))}; give one")

    def act(self, event: events.Key) -> str | None:
        is_text = event.is_printable and event.key != "space" and not NAMED_KEY.fullmatch(event.key)
        key = event.character or "" if is_text else event.key
        if key not in self._acts and key.startswith("ctrl+"):
            key = key.lower().translate(LATIN_KEYS)  # as a terminal without kitty's keys would
        return self._acts.get(key)

    def hint(self, event: events.Key) -> str | None:
        """Why a letter has no act, if the keyboard's state may be the cause."""
        letter = event.character or ""
        if letter.isupper() and letter.lower() in self._acts:
            return f'"{letter}" does nothing, though "{letter.lower()}" does. Is Caps Lock on?'
        if not letter.isascii() and (letter.isalpha() or letter == "\N{REPLACEMENT CHARACTER}"):
            return (
                f'"{letter}" does nothing. Switch to a Latin layout, or set [keys] in config.toml.'
            )
        return None

    def keys(self, act: str) -> list[str]:
        return self._keys.get(act, [])

    def key(self, act: str) -> str:
        """The key to name for an act, or nothing."""
        return next(iter(self.keys(act)), "")

    def _take(self, name: str, keys: Any, acts: Mapping[str, object], own: dict[str, str]) -> bool:
        """Add one line of the user's table to `own`, unless it is mistaken."""
        keys = [_spelt(key) for key in (keys if isinstance(keys, list) else [keys])]
        if name not in acts:
            near = [f'; did you mean "{act}"?' for act in get_close_matches(name, acts, 1)]
            self.mistakes.append("".join([f'"{name}" is not an act', *near]))
        elif odd := [key for key in keys if len(key) != 1 and not NAMED_KEY.fullmatch(key)]:
            self.mistakes.append(f'"{odd[0]}" cannot be the key for {name}')
        elif taken := [key for key in keys if key in own]:
            self.mistakes.append(f'"{taken[0]}" is given to both {own[taken[0]]} and {name}')
        else:
            own.update(dict.fromkeys(keys, name))
            return True
        return False


def _spelt(key: object) -> str:
    text = "space" if key == " " else str(key)
    return text if len(text) == 1 else text.lower().replace(" ", "")
