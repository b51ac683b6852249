"""What the commands that make sound share: their flags, and a quiet terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..engine import notices
from ..engine.preferences import LATENCY_MS, OSC_FORM, SYNCS, is_osc_address
from ..engine.system import library_messages_to
from .options import Between, force, say

if TYPE_CHECKING:
    from ..engine.instrument import Routing


def say_notices() -> None:
    with suppress(OSError):  # the terminal may have gone
        for notice in notices.take():
            say(notice)


@contextmanager
def sounding() -> Iterator[None]:
    """Keep the sound libraries' chatter off the terminal, and say what is left at the end."""
    try:
        with library_messages_to(notices.open_log("sound")):
            yield
    finally:
        say_notices()


def _checked_osc(_: click.Context, __: click.Parameter, value: str | None) -> str | None:
    if value not in (None, "none") and not is_osc_address(value):
        raise click.BadParameter(f"it must be {OSC_FORM}.")
    return value


def routing(command: Callable[..., None]) -> Callable[..., None]:
    """The flags of a command that makes sound, named as the fields of `Routing`."""
    for option in (
        force,
        click.option(
            "--record",
            metavar="FILE",
            type=click.Path(path_type=Path, readable=False),
            help="Record all that is played, as WAV.",
        ),
        click.option(
            "--osc",
            metavar="[HOST:]PORT",
            callback=_checked_osc,
            help="Take OSC on UDP; the host is 127.0.0.1 unless given.",
        ),
        click.option("--sync", type=click.Choice([*SYNCS, "none"]), help="Follow that clock."),
        click.option(
            "--midi-in",
            metavar="PORT",
            help="Take controllers and clock from a MIDI port, named as for --midi-out.",
        ),
        click.option(
            "--midi-out",
            metavar="PORT",
            help="Send notes and clock to a MIDI port: part of its name, virtual or none.",
        ),
        click.option(
            "--latency",
            "latency_ms",
            metavar="MS",
            type=Between(*LATENCY_MS),
            help="How far ahead the sound is made.  [default: 35]",
        ),
        click.option(
            "--device", metavar="NAME|none", help="The sound device, or part of its name."
        ),
    ):
        command = option(command)
    return command


def checked_routing(flags: dict[str, Any]) -> "Routing":
    """What the `routing` flags ask for. A bad file is refused before anything has started."""
    from ..engine.instrument import Routing
    from ..engine.studio.recorder import check_recording

    asked = Routing(**flags)
    if asked.record:
        check_recording(asked.record, force=asked.force)
    return asked
