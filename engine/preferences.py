"""The user's `config.toml`. A mistake in it is named, and the default serves in its place."""

import io
import json
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..dsp.voices import VOICES
from .files import FileError, read_file, replacing, user_folder

LATENCY_MS = (1, 1000)
EAR_DELAY_MS = (0, 5000)
MIDI_CHANNEL, MIDI_NOTE, MIDI_OFFSET_MS = (1, 16), (0, 127), (-1000, 5000)
SYNCS, SYNC_OFFSET_MS = ("midi", "link"), (-500, 500)
LOOPBACK, OSC_FORM = "127.0.0.1", "a port from 1 to 65535, or HOST:PORT"


@dataclass(frozen=True)
class Preferences:
    theme: str | None = None
    device: str | None = None
    latency_ms: float = 35
    ear_delay_ms: float = 0  # how long a listener to the stream waits for the sound
    keep_kit: bool = False  # a cued session plays the samples of the one before
    takes: str | None = None
    midi_out: str | None = None
    midi_channel: int | None = None
    midi_notes: dict[str, int] = field(default_factory=dict)  # by voice, in place of its own
    midi_offset_ms: float = 0
    midi_in: str | None = None
    sync: str | None = None
    sync_offset_ms: float = 0  # how much later than the master we sound
    osc: str | int | None = None
    controls: dict[str, Any] = field(default_factory=dict)  # the instrument checks each of these
    keys: dict[str, Any] = field(default_factory=dict)  # the screen knows what may be in here
    mistakes: tuple[str, ...] = ()

    def set(self, name: str, value: Any) -> "Preferences":
        return replace(self, **{name: getattr(Preferences(), name) if value is None else value})

    @property
    def takes_folder(self) -> Path:
        """A relative one starts from the home folder, so it is the same wherever we are run."""
        if not self.takes:
            return user_folder("takes")
        return Path.home() / os.path.expanduser(self.takes)  # noqa: PTH111  # Path's can raise


def osc_address(text: str) -> tuple[str, int]:
    """The host and the port of `[HOST:]PORT`, or else a ValueError."""
    typed = re.fullmatch(r"\s*(?:\[?([\w.:%-]*?)\]?:)?([0-9]{1,5})\s*", text)
    if not typed or not 0 < int(typed[2]) < 2**16:
        raise ValueError(f"it must be {OSC_FORM}")
    return typed[1] or LOOPBACK, int(typed[2])


def is_osc_address(value: Any) -> bool:
    try:
        return type(value) in (str, int) and bool(osc_address(str(value)))
    except ValueError:
        return False


Rule = tuple[Callable[[Any], bool], str]


def _between(low: float, high: float, *, whole: bool = False) -> Rule:
    def fits(value: Any) -> bool:
        return type(value) in (int, int if whole else float) and low <= value <= high

    return fits, f"a {'whole ' * whole}number from {low} to {high}"


def _are_notes(value: Any) -> bool:
    is_note = _between(*MIDI_NOTE, whole=True)[0]
    return isinstance(value, dict) and all(v in VOICES and is_note(n) for v, n in value.items())


_TEXT: Rule = (
    lambda value: isinstance(value, str) and bool(value) and "\0" not in value,
    "a name in quotes",
)
_RULES: dict[str, Rule] = {
    "theme": _TEXT,
    "device": _TEXT,
    "latency_ms": _between(*LATENCY_MS),
    "ear_delay_ms": _between(*EAR_DELAY_MS),
    "keep_kit": (lambda value: isinstance(value, bool), "true or false"),
    "takes": _TEXT,
    "midi_out": _TEXT,
    "midi_channel": _between(*MIDI_CHANNEL, whole=True),
    "midi_notes": (_are_notes, "a table of voices and notes from 0 to 127, as { kick = 35 }"),
    "midi_offset_ms": _between(*MIDI_OFFSET_MS),
    "midi_in": _TEXT,
    "sync": (lambda value: value in (*SYNCS, "none"), '"midi", "link" or "none"'),
    "sync_offset_ms": _between(*SYNC_OFFSET_MS),
    "osc": (lambda value: value == "none" or is_osc_address(value), OSC_FORM),
    "controls": (lambda value: isinstance(value, dict), "a table, under [controls]"),
    "keys": (lambda value: isinstance(value, dict), "a table, under [keys]"),
}


def preferences_path() -> Path:
    return user_folder("config") / "config.toml"


def mistake(what: str) -> str:
    return f"{preferences_path()}: {what}"


def read_preferences() -> Preferences:
    try:
        written = _parsed(tomllib.loads)
    except ValueError as error:
        return Preferences(mistakes=(mistake(f"{error}; using the defaults"),))
    kept, mistakes = {}, []
    for name, value in written.items():
        if name not in _RULES:
            mistakes.append(mistake(f'"{name}" is not a setting; there are {", ".join(_RULES)}'))
        elif _RULES[name][0](value):
            kept[name] = value
        else:
            mistakes.append(mistake(f"{name} must be {_RULES[name][1]}; using its default"))
    return Preferences(**kept, mistakes=tuple(mistakes))


def keep_preference(name: str, value: object) -> None:
    """Write one setting, or remove it for None, and leave the rest of the file as it was typed."""
    import tomlkit

    path = preferences_path()
    try:
        document = _parsed(tomlkit.parse)
        path.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise FileError(mistake(f"{error}; {name} is not kept")) from error
    if value is None:
        document.pop(name, None)
    elif isinstance(value, dict) and isinstance(table := document.get(name), dict):
        for key in set(table) - set(value):
            del table[key]
        table.update({key: each for key, each in value.items() if table.get(key) != each})
    else:
        document[name] = value
    with replacing(path) as draft:
        draft.write_text(tomlkit.dumps(document), "utf-8")


def _parsed(parse: Callable[[str], Any]) -> Any:
    """The file, or else a ValueError in plain words."""
    try:
        data = read_file(preferences_path())
        return parse(io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read())
    except (FileNotFoundError, NotADirectoryError):
        return parse("")
    except OSError as error:
        raise ValueError(error.strerror) from error
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start:,} is not text; save the file as UTF-8") from error
    except RecursionError as error:
        raise ValueError("its brackets are nested too deeply") from error
