"""Asks which folder the sample browser should scan."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ... import printable
from ...engine.words import ending
from .paths import path_choices, typed_path
from .picker import Choice, Picker

PROMPT = "The path of a folder, such as ~/Samples"
KEYS = "↑↓ choose · tab goes into it · enter scans it · esc"


def ask_for_folder(last: Path | None, scan: Callable[[Path], None]) -> None:
    text = shortened(last) + os.sep if last and last.name else ""
    Picker("Folder of samples", partial(_choices, scan), PROMPT, KEYS, text).open()


def _choices(scan: Callable[[Path], None], text: str) -> list[Choice]:
    """The folder as typed comes first, and then those whose paths begin with it."""
    choices = []
    for near in path_choices(text, (), scan):
        folder = typed_path(near.completion)
        choices.append(Choice(near.label, "", partial(scan, folder), near.completion))
    if not os.path.isdir(typed := typed_path(text)):  # noqa: PTH112 (never raises)
        return choices or [Choice("No folder has that path", completion=text)]
    typed = Path(os.path.abspath(typed))  # noqa: PTH100 (also takes out "..")
    is_inside = text.endswith(("/", os.sep)) or not choices
    completion = (text or os.curdir + os.sep) if is_inside else choices[0].completion
    this = Choice("This folder", shortened(typed), partial(scan, typed), completion)
    return [this, *choices]


def shortened(path: Path, columns: int | None = None) -> str:
    """A path from the home folder, if it lies there, and with its start cut off to fit."""
    home = Path.home()
    text = printable(Path("~", path.relative_to(home)) if path.is_relative_to(home) else path)
    return text if columns is None else ending(text, columns)
