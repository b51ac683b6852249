"""Tells the user, on standard error, about work that takes a while."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..engine.system import library_messages_to, on_termination
from ..engine.words import bar_text
from . import options

QUIET_S = 0.5  # quicker work shows nothing
TERMINAL_STEP_S, LOG_STEP_S = 0.1, 2.0
BAR_COLUMNS = 20


@contextmanager
def working(verb: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that shows the share done: as a bar on a terminal, and else as lines.

    Inside, the MP3 decoder complains to no one, and a signal to end unwinds as Ctrl+C does.
    """
    is_terminal = sys.stderr.isatty()
    due_s, shown = time.monotonic() + (QUIET_S if is_terminal else LOG_STEP_S), ""

    def show(share: float) -> None:
        nonlocal due_s, shown
        if (now_s := time.monotonic()) < due_s:
            return
        due_s = now_s + (TERMINAL_STEP_S if is_terminal else LOG_STEP_S)
        if is_terminal:
            shown = f"{verb} {bar_text(share, BAR_COLUMNS):─<{BAR_COLUMNS}} {share:4.0%}"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)
        else:
            options.say(f"{verb}: {share:.0%}")

    on_termination(_interrupt)
    with library_messages_to(Path(os.devnull).open("w")):
        try:
            yield show
        finally:
            if shown:
                print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


def warm_machine() -> None:
    """Compile the machine, if this is its first use, and say why that takes a moment."""
    from ..analysis.kernels import ANALYSIS_KERNELS
    from ..engine.machine.compiling import SOUND_FAMILIES, is_compiled, load_kernels

    if not is_compiled():
        options.say("Compiling the machine. This takes some seconds, once.")
        load_kernels(*SOUND_FAMILIES, ANALYSIS_KERNELS)


def _interrupt() -> None:
    sys.unraisablehook = lambda _: None  # an object that is caught half made complains as it goes
    raise KeyboardInterrupt
