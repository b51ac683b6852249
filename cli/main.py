"""Finds the command, runs it, and turns a user's mistake into one line."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import click

from .. import PossiblesError, __version__, printable, resume_collecting

# Each is the `command` in the module of that name, imported only when it is wanted.
COMMANDS = [
    "open",
    "play",
    "show",
    "walk",
    "render",
    "analyze",
    "learn",
    "stream",
    "sessions",
    "forget",
    "devices",
]


class Commands(click.Group):
    """A group in which anything that is not a command goes to `open`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = import_module(f".{cmd_name}", __package__).command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else "-"
        if first in (*COMMANDS, *ctx.help_option_names, "--version"):
            return super().parse_args(ctx, args)
        if first.isalpha() and not os.path.lexists(first):
            ctx.fail(f"{first} is neither a score file nor a command ({', '.join(COMMANDS)})")
        return super().parse_args(ctx, ["open", *args])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="possibles")
@click.pass_context
def possibles(context: click.Context) -> None:
    """A drum instrument: write a tree of what may follow what, and a machine walks it aloud.

    \b
    With no command it opens the instrument:
      possibles [SCORE] [--session NAME] [--device NAME|none] [--latency MS]
                [--midi-out PORT] [--midi-in PORT] [--sync midi|link]
                [--osc [HOST:]PORT] [--record FILE]
    """
    if context.invoked_subcommand != "open":  # which goes on starting until its first paint
        resume_collecting()


def main() -> None:
    gc.disable()  # starting makes many objects and no garbage
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)  # nor is there any use in collecting on the way out
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts idle threads that spin
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe would refuse the glyphs
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(possibles.main(prog_name="possibles", standalone_mode=False))
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except PossiblesError as error:
        _fail(str(error), 1)
    except click.Abort:
        sys.exit(130)
    except OSError as error:  # such as a full disk under standard output
        from ..engine.system import is_broken_pipe

        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python tries that write again at exit
        if is_broken_pipe(error):
            sys.exit(1)
        _fail(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))), 1)
    except Exception as error:
        from ..engine import notices

        _fail(notices.report(error, "it"), 1)


def _fail(message: str, status: int) -> None:
    # On Windows click's own stream holds a handle that `library_messages_to` has closed.
    click.echo(f"possibles: {printable(message)}", sys.stderr, err=True)
    sys.exit(status)
