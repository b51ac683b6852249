"""`possibles stream`: the running instrument's sound, as endless WAV on standard output."""

import click


@click.command("stream")
def command() -> None:
    """Send the running instrument's sound to standard output, as WAV."""
    raise click.ClickException("stream is not built yet")
