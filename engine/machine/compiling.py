"""Fills the kernel's cache in another process: compiling holds the GIL for seconds."""

import os
from contextlib import suppress
from pathlib import Path

from ...dsp.cache import cache_folder
from ..system import start_module

_ROOT = Path(__file__).parents[2]
_SOURCES = [
    *_ROOT.glob("dsp/*.py"),
    *(_ROOT / "engine/tree" / f"{name}.py" for name in ("arena", "symbols", "walk")),
    *(_ROOT / "engine/machine" / f"{name}.py" for name in ("cells", "kernel", "layout", "native")),
]
KERNEL_CACHE = cache_folder("machine", _SOURCES)
_DONE = KERNEL_CACHE / "done"


def is_compiled() -> bool:
    return os.access(_DONE, os.R_OK)


def compile_apart() -> None:
    """Wait until the cache is filled. If that fails, importing the kernel compiles it instead."""
    if not is_compiled() and os.access(KERNEL_CACHE, os.W_OK):
        with suppress(OSError):
            start_module(__spec__.name).wait()


if __name__ == "__main__":
    from .machine import Ticket

    Ticket().run_silent_clock()
    _DONE.touch()
