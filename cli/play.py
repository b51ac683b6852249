"""`possibles play`: sound with no screen."""

import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..engine.files import user_folder
from ..engine.preferences import read_preferences
from ..engine.system import library_messages_to, on_termination
from . import options

if TYPE_CHECKING:
    from ..engine.outputs.rig import Rig

TAIL_S = 1.1
WATCH_S = 0.05


@click.command("play")
@options.score
@options.session
@click.option("--bars", type=click.IntRange(1, 10**9), help="Stop after this many.")
@options.routing
def command(path: Path | None, session: str | None, bars: int | None, **routing: Any) -> None:
    """Play a score with no screen, until Ctrl+C."""
    from ..engine.machine import Deck
    from ..engine.outputs.rig import Rig

    asked = options.checked_routing(routing)
    score = options.chosen_score(path, session)
    if not len(score.tree):
        options.say("Nothing written: the machine walks an empty tree.")
    ended = threading.Event()
    on_termination(ended.set)
    name = session or (path.stem if path else "default")
    with library_messages_to(user_folder("state") / "sound.log"):
        with closing(Rig(Deck(score), name, asked, read_preferences())) as rig:
            cells = bars and bars * score.settings.cells_per_bar
            if cells:
                rig.end_after(cells)
            rig.play()
            _report_until(ended, rig, cells)
        with suppress(OSError):  # the terminal may have gone
            for notice in rig.take_notices():
                options.say(notice)


def _report_until(ended: threading.Event, rig: "Rig", cells: int | None) -> None:
    """Say each change in where the sound goes, until a signal or the last cell's tail."""
    said = ""
    while not ended.is_set():
        time.sleep(WATCH_S)
        for notice in rig.take_notices():
            options.say(notice)
        if (rig.output.running.is_set() or rig.output.compiling) and said != (now := _where(rig)):
            for line in (said := now).splitlines():
                options.say(line)
        last = rig.machine.rings.cells_after(cells - 1) if cells else []
        if last and time.perf_counter() > last[0].due_s + max(TAIL_S, last[0].length_s):
            return


def _where(rig: "Rig") -> str:
    from ..engine.outputs.whereabouts import whereabouts

    extras = "; ".join(rig.extras())
    return "\n".join(
        filter(None, [whereabouts(rig.output).text, extras and f"{extras[0].upper()}{extras[1:]}."])
    )
