"""New files that take no other file's place."""

import os
from itertools import count
from pathlib import Path


def claim(path: Path, *companions: str) -> Path:
    """Create `path`, empty, or else NAME-2, NAME-3…, with those other suffixes free beside it."""
    for number in count(1):
        free = path.with_stem(f"{path.stem}-{number}") if number > 1 else path
        if any(os.path.lexists(free.with_suffix(suffix)) for suffix in companions):
            continue
        try:
            free.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    return free
