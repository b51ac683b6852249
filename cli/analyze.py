"""`possibles analyze`: what scores and audio files sound like."""

import sys
from pathlib import Path

import click

from . import options
from .progress import warm_machine, working

PATH = click.Path(path_type=Path, readable=False)  # an unreadable one must not stop the others


@click.command("analyze")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@options.session
@click.option(
    "--phrase", is_flag=True, help="Measure each sound as a voice, on the standard phrase."
)
@click.option("--like", metavar="FILE", type=PATH, help="Rank by likeness to this audio file.")
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
def command(
    paths: tuple[Path, ...],
    session: str | None,
    phrase: bool,
    like: Path | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Vet, measure and describe scores, audio files and folders.

    With no PATH, the session. The status is 1 if any input could not be read.
    """
    if as_json and as_csv:
        raise click.UsageError("give --json or --csv, not both")
    if paths and session:
        raise click.UsageError("give paths or --session, not both")
    from ..engine.render.finding import csv_text, json_text
    from ..engine.render.survey import likeness_to, survey, survey_score

    phrase = phrase or like is not None
    with working("Analysing") as progress:
        ranked = likeness_to(like) if like else list
        if not phrase and (not paths or any(path.suffix == ".json" for path in paths)):
            warm_machine()
        if paths:
            findings = ranked(survey(paths, phrase=phrase, progress=progress))
        else:
            name = f"session {session or 'default'}"
            findings = ranked(survey_score(options.session_score(session), name, phrase=phrase))
    if as_json or as_csv:
        sys.stdout.write((json_text if as_json else csv_text)(findings))
    else:
        from .tables import print_findings

        print_findings([finding for finding in findings if finding.report])
    sys.stdout.flush()
    for finding in findings:
        for notice in finding.notices:
            options.say(f"{finding.path}: {notice}")
        if finding.error:
            options.say(f"possibles: {finding.error}")
    if any(finding.error for finding in findings):
        sys.exit(1)
