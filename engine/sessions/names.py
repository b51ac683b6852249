"""What a session may be called. The rules are the same on every system, so sessions can move."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count

from ... import PossiblesError

DEFAULT = "default"
MAX_CHARACTERS = 60  # at four bytes each, still inside every file system's limit
MAX_BYTES = 4 * MAX_CHARACTERS
FORBIDDEN = '/\\:*?"<>|'
DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


class SessionError(PossiblesError):
    """A session cannot be found, named, changed or saved."""


def checked(name: str) -> str:
    """`name` in its one spelling, if it can be a folder of its own anywhere."""
    name = unicodedata.normalize("NFC", name).strip()
    if not name:
        raise SessionError("a session needs a name")
    if len(name) > MAX_CHARACTERS or len(key(name).encode(errors="replace")) > MAX_BYTES:
        raise SessionError(f"a session's name holds at most {MAX_CHARACTERS} characters")
    if odd := next(filter(_is_forbidden, name), None):
        raise SessionError(f"a session's name cannot hold {odd!r}; use letters, digits and spaces")
    if name.startswith(".") or name.endswith("."):
        raise SessionError("a session's name cannot start or end with a full stop")
    if DEVICE.match(name):
        raise SessionError(f"Windows keeps the name {name} for a device; choose another")
    return name


def key(name: str) -> str:
    """What two names share if a file system could take one for the other."""
    return unicodedata.normalize("NFC", name.upper().casefold())


def names_near(text: str, suffix: str = "") -> Iterator[str]:
    """Good names like any `text`, without end: "groove", "groove 2" and so on."""
    text = unicodedata.normalize("NFC", text)
    stem = "".join("-" if _is_forbidden(c) else c for c in text)
    stem = stem[: MAX_CHARACTERS - len(suffix) - len(" 9999")].strip(". ")
    try:
        stem = checked(stem)
    except SessionError:
        stem = "untitled"
    for number in count(1):
        name = f"{stem}{suffix}" if number == 1 else f"{stem}{suffix} {number}"
        if key(name) != DEFAULT:
            yield name


def _is_forbidden(character: str) -> bool:
    return character in FORBIDDEN or not character.isprintable()
