"""`possibles sessions`: list sessions, and look after them."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import click

from .. import printable
from ..engine import sessions
from ..engine.words import counted
from . import options


@click.group("sessions", invoke_without_command=True)
@options.as_json
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List the sessions, or restore, rename or delete one."""
    if context.invoked_subcommand is None:
        context.invoke(list_all, as_json=as_json)


@command.command("list")
@options.as_json
def list_all(as_json: bool) -> None:
    """List the sessions, the last saved first."""
    cues = sessions.cues()
    rows = [
        {
            "name": info.name,
            "saved": _moment(info.modified_s),
            "open": info.is_open,
            "keys": [key for key, name in cues.items() if name == info.name],
            "file": info.path and str(info.path),
        }
        for info in sessions.list_sessions()
    ]
    _print(rows, as_json, "There are no sessions yet. `possibles` starts one.")


@command.command()
@click.argument("name", default=sessions.DEFAULT)
@options.as_json
def history(name: str, as_json: bool) -> None:
    """List a session's earlier states, newest first."""
    rows = [
        {
            "number": entry.number,
            "kept": _moment(entry.time_s),
            "before": entry.reason,
            "motifs": entry.motifs,
            "file": str(entry.path),
        }
        for entry in sessions.list_history(name)
    ]
    _print(rows, as_json, f"{name} has no history yet.", hide="file")


@command.command()
@click.argument("name", default=sessions.DEFAULT)
@click.argument("number", type=int, required=False)
def restore(name: str, number: int | None) -> None:
    """Go back to a state in the history, by default the newest."""
    entry = sessions.restore(name, number)
    state = f"state {entry.number} ({counted(entry.motifs or 0, 'motif')}, before {entry.reason})"
    options.say(f"Restored {name} to {state}. What it held is now in the history.")


@command.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Rename a session. Its history and cue keys follow."""
    sessions.rename(name, new_name)
    options.say(f"Renamed {name} to {new_name}.")


@command.command()
@click.argument("name")
def delete(name: str) -> None:
    """Delete a session and its history, for good."""
    sessions.delete(name)
    options.say(f"Deleted {name} and its history.")


@command.command()
@click.argument("key", type=int)
@click.argument("name", required=False)
def cue(key: int, name: str | None) -> None:
    """Put a session on a key from 5 to 9, or clear the key."""
    sessions.assign_cue(key, name)
    options.say(f"Key {key} cues {name or 'nothing'}.")


def _moment(time_s: float) -> datetime:
    return datetime.fromtimestamp(int(time_s)).astimezone()


def _print(rows: Sequence[dict[str, Any]], as_json: bool, if_none: str, hide: str = "") -> None:
    group = click.get_current_context().parent
    if as_json or (group and group.params["as_json"]):
        click.echo(json.dumps(rows, indent=2, default=datetime.isoformat))
    elif not rows:
        options.say(if_none)
    else:
        columns = [
            [title, *(_cell(title, row) for row in rows)] for title in rows[0] if title != hide
        ]
        columns = [column for column in columns if any(column[1:])]
        widths = [max(map(len, column)) for column in columns]
        for line in zip(*columns, strict=True):
            click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(title: str, row: dict[str, Any]) -> str:
    if (value := row[title]) is None and title == "motifs":
        return "not a score"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, list):
        return " ".join(map(str, value))
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    return printable(value)
