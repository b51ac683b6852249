"""`possibles render`: a walk as a WAV, FLAC or MIDI file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from .. import printable
from ..dsp.layout import MAX_RATE, MIN_RATE
from ..engine import midi
from ..engine.render import encoding
from ..engine.render.rendering import (
    DEFAULT_BARS,
    DEFAULT_RATE,
    Rendered,
    render_audio,
    render_midi,
)
from ..engine.score import RANGES
from ..engine.words import counted
from . import options
from .progress import warm_machine, working


@click.command("render")
@options.score
@options.session
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    required=True,
    type=click.Path(path_type=Path),
    help="A .wav, .flac or .mid file.",
)
@click.option(
    "--bars", metavar="N", type=click.IntRange(1), default=DEFAULT_BARS, show_default=True
)
@options.seed
@options.bias
@click.option("--bpm", type=options.Between(*RANGES["bpm"]), help="Replace the score's tempo.")
@click.option(
    "--rate",
    metavar="HZ",
    type=click.IntRange(MIN_RATE, MAX_RATE),
    help=f"The sample rate.  [default: {DEFAULT_RATE}]",
)
@click.option("--raw", is_flag=True, help="Keep the level as played; do not normalise.")
@click.option("--loop", is_flag=True, help="Exactly the bars, with the tail wrapped to the start.")
@click.option("--stems", is_flag=True, help="Add a file for each voice, before the master.")
@options.force
def command(
    path: Path | None,
    session: str | None,
    output: Path,
    bars: int,
    seed: int | None,
    bias: float | None,
    bpm: float | None,
    force: bool,
    **audio: Any,
) -> None:
    """Write a walk of the score as audio or MIDI.

    Audio is 24-bit stereo with its tail, vetted and brought toward -18 LUFS by one gain.
    """
    audio = {name: value for name, value in audio.items() if value}
    is_midi = output.suffix.lower() in midi.SUFFIXES
    if not is_midi and output.suffix.lower() not in encoding.SUFFIXES:
        raise click.UsageError(f"cannot tell what to write as {output}; use .wav, .flac or .mid")
    if is_midi and (flags := [f"--{name}" for name in audio if name != "loop"]):
        raise click.UsageError(f"a MIDI file holds no audio; leave out {' and '.join(flags)}")
    score = options.chosen_score(path, session, bias=bias, bpm=bpm)
    what = f"{printable(output)}: {counted(bars, 'bar')} at {score.settings.bpm:g} bpm"
    if is_midi:
        with working("Rendering"):
            written = render_midi(score, output, bars=bars, seed=seed, force=force)
        if audio:
            options.say("A MIDI file always ends on its bar line, so --loop changes nothing.")
        click.echo(f"{what}, {counted(written.notes, 'note')}\nseed       {written.seed}")
        return
    with working("Rendering") as show:

        def progress(share: float) -> None:
            if not share:  # every refusal comes before this, and so waits for no compiler
                warm_machine()
            show(share)

        rendered = render_audio(
            score, output, bars=bars, seed=seed, force=force, progress=progress, **audio
        )
    for notice in rendered.notices:
        options.say(notice)
    click.echo("\n".join(_lines(what, rendered)))


def _lines(what: str, rendered: Rendered) -> Iterator[str]:
    mix, level = rendered.mix, rendered.mix.level
    yield f"{what}, {mix.length_s:,.2f} s, {mix.rate / 1000:g} kHz, 24-bit stereo"
    yield f"loudness   {level.integrated_lufs:.1f} LUFS ({level.lufs_before:.1f} as played)"
    yield f"gain       {level.gain_db:+.1f} dB"
    pull_down = f"{level.peak_reduction_db:.1f} dB, to keep the peak under its ceiling"
    yield f"pull-down  {pull_down if level.peak_reduction_db else 'none'}"
    yield f"seed       {rendered.seed}"
    if rendered.stems:
        lower = ", less than the mix so that none clips" * (rendered.stem_gain_db < level.gain_db)
        yield f"stems      all at {rendered.stem_gain_db:+.1f} dB{lower}"
        yield from (f"           {printable(stem)}" for stem in rendered.stems)
