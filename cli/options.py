"""Arguments and options that several commands share."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import printable
from ..engine import notices
from ..engine.preferences import LATENCY_MS, OSC_FORM, SYNCS, is_osc_address
from ..engine.score import RANGES, Score
from ..engine.sessions import find_score
from ..engine.system import library_messages_to

if TYPE_CHECKING:
    from ..engine.instrument import Routing


class Between(click.FloatRange):
    """A range that NaN cannot slip through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail(f"{value} is not a number.", param, ctx) if math.isnan(number) else number


score = click.argument("path", metavar="[SCORE]", required=False, type=click.Path(path_type=Path))
session = click.option("--session", metavar="NAME", help="The session to use.  [default: default]")
bias = click.option("--bias", type=Between(*RANGES["bias"]), help="Replace the score's bias.")
seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), help="Make the walk repeatable.")
force = click.option("--force", is_flag=True, help="Replace an existing file.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def say(message: object) -> None:
    """Tell the user something that is not a result."""
    click.echo(printable(message), sys.stderr, err=True)  # not click's own stream: see `main._fail`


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


def check_one_score(path: Path | None, session: str | None) -> None:
    if path and session:
        raise click.UsageError("give a score file or --session, not both")


def chosen_score(path: Path | None, session: str | None, **overrides: float | None) -> Score:
    """The score that a reading command was pointed at, with settings that its flags replace."""
    check_one_score(path, session)
    found = find_score(path, session)
    for notice in found.notices:
        say(notice)
    for name, value in overrides.items():
        if value is not None:
            found.settings = found.settings.set(name, value)
    own = [layer.name for layer in found.settings.layers if layer.bias is not None]
    if own and overrides.get("bias") is not None:
        say(f"--bias leaves alone a layer with a bias of its own: {', '.join(own)}.")
    return found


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
