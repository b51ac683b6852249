"""A strip as a score file holds it. Format 2 adds its voice, velocity and note."""

import os
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from ...dsp.voices import VOICES
from .errors import ScoreError
from .remarks import Remarks, with_extra
from .settings import Strip
from .values import Place, members, numbers, place_of, plain, shown, switch, wrong

FADER_KEYS = ("gain", "mute", "pan", "sample")
STRIP_KEYS = ("voice", "velocity", "note", *FADER_KEYS)
URL = "file://"


def strip_json(strip: Strip, folder: Path | None, keys: tuple[str, ...]) -> dict[str, Any]:
    known = {
        "voice": strip.voice,
        "velocity": plain(strip.velocity),
        "note": strip.note,
        "gain": plain(strip.gain),
        "mute": bool(strip.mute),
        "pan": plain(strip.pan),
        "sample": strip.sample and _sample_json(strip.sample, folder),
    }
    record = {key: known[key] for key in keys if known[key] is not None}
    return with_extra(record, strip.extra, keys)


def read_strip(
    value: Any, path: Place, keys: tuple[str, ...], folder: Path, remarks: Remarks
) -> Strip:
    found = members(place := place_of(path), value)
    strip = Strip(
        mute=switch(f"{place}.mute", found.get("mute", False)),
        sample=_read_sample(f"{place}.sample", found.get("sample"), folder),
        extra=remarks.extra(found, keys, *path, under=path),
        **numbers(place, found, ("gain", "pan")),
    )
    if "voice" in keys:
        names = ("velocity",) if found.get("note") is None else ("velocity", "note")
        voice = _read_voice(f"{place}.voice", found["voice"]) if "voice" in found else ""
        return replace(strip, voice=voice, **numbers(place, found, names))
    return strip


def _read_voice(place: str, value: Any) -> str:
    if not isinstance(value, str):
        raise wrong(place, value, 'the name of a voice, such as "hat"')
    if value not in VOICES:
        near = get_close_matches(value[:40].lower(), VOICES, 1)
        fix = f'did you mean "{near[0]}"?' if near else f"the voices are {', '.join(VOICES)}"
        raise ScoreError(f"{place} is {shown(value)}, which is no voice; {fix}")
    return value


def _read_sample(place: str, value: Any, folder: Path) -> Path | None:
    if value is None or value == "":
        return None
    if isinstance(value, str) and value.startswith(URL):
        value = unquote(value.removeprefix(URL), errors="surrogateescape")
    if not isinstance(value, str) or "\0" in value:
        raise wrong(place, value, "the path of an audio file")
    if value.startswith("~/"):
        return Path(os.path.normpath(Path.home() / value[2:]))
    return Path(os.path.normpath(folder / value))


def _sample_json(sample: Path, folder: Path | None) -> str:
    if folder is not None and sample.anchor == folder.anchor:  # no path leads between drives
        if not sample.is_relative_to(folder):
            sample = Path(os.path.realpath(sample.parent), sample.name)
        sample = Path(os.path.relpath(sample, folder))
    text = sample.as_posix()
    if text.startswith("~/"):
        text = f"./{text}"
    # A file's name need not be Unicode, which JSON must be.
    is_unicode = text.encode(errors="replace").decode() == text
    return text if is_unicode else URL + quote(text, errors="surrogateescape")
