"""A score as an audio file with its stems, or as a MIDI file."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import repeat, zip_longest
from pathlib import Path

from ...analysis.blocks import MAX_HOURS
from ...analysis.loudness import factor_of
from ..files import check_writable
from ..midi.metre import Grid
from ..midi.tracks import TrackLabel
from ..midi.writing import TrackCell, write_sections
from ..score import Layer, Score, needs_format_2
from ..tree import Symbol
from ..tree.walk import new_seed
from .bars import Bars, RenderError
from .encoding import Block, Write, check_format, encoding
from .export import Export, QuarantineError, headroom_db, measure
from .performance import Performance
from .spool import spooling
from .stems import remove_stems, stem_path, strays

DEFAULT_BARS = 8
DEFAULT_RATE = 44_100

Source = Callable[[], Iterator[Block]]


@dataclass(frozen=True)
class Rendered:
    """What `render_audio` wrote."""

    mix: Export
    seed: int
    stems: tuple[Path, ...]
    stem_gain_db: float
    """The mix's gain, or less if that would take a stem past full scale."""
    notices: tuple[str, ...]
    """Samples that could not be used, and stems of an earlier render."""


@dataclass(frozen=True)
class Transcribed:
    """What `render_midi` wrote."""

    notes: int
    length_s: float
    seed: int


def render_audio(
    score: Score,
    path: Path,
    *,
    bars: int = DEFAULT_BARS,
    seed: int | None = None,
    rate: int = DEFAULT_RATE,
    raw: bool = False,
    loop: bool = False,
    stems: bool = False,
    force: bool = False,
    progress: Callable[[float], None] = lambda _: None,
) -> Rendered:
    """Write a walk as 24-bit stereo WAV or FLAC, vetted and, unless `raw`, normalised.

    `progress` is told the share done, from 0 once the request has passed its checks, and may raise
    to abandon the work. On any exception, QuarantineError among them, no file is changed.
    """
    walked, done = Bars(score, bars, new_seed() if seed is None else seed), 0

    def played(frames: int) -> None:
        nonlocal done
        done += frames
        progress(min(1.0, done / (passes * performance.frames)))

    _check_length(walked.length_s)
    performance = Performance(walked, rate, played)
    frames = performance.bar_frames if loop else performance.frames
    _check_length(frames / rate)
    check_format(path, frames, rate)
    sounds = walked.voices if stems else []
    stem_paths = [stem_path(path, sound) for sound in sounds]
    for target in (path, *stem_paths):
        check_writable(target, force=force)
    if why := walked.why_silent():
        raise QuarantineError("silent", why)

    def source(stem: str | None) -> Source:
        return performance.looped(stem) if loop else partial(performance.blocks, stem)

    passes = (2 + loop) * (1 + len(sounds))
    progress(0.0)
    earlier = strays(path, stem_paths, score.settings)
    with ExitStack() as files:
        mix = source(None)()
        vet = partial(measure, rate=rate, raw=raw, voices=walked.polyphony)
        if raw and not loop:  # the limiter keeps it under full scale, so its gain is known
            passes -= 1
            level = vet(_writing(mix, files.enter_context(encoding(path, rate, 1.0))))
        else:
            with spooling(path) as (keep, kept):
                level = vet(_writing(mix, keep))
                write = files.enter_context(encoding(path, rate, level.factor))
                for block in kept:
                    write(block)
                    played(len(block))
        voices = [source(sound) for sound in sounds]
        stem_gain_db = min([level.gain_db, *(headroom_db(voice(), raw=raw) for voice in voices)])
        for voice, target in zip(voices, stem_paths, strict=True):
            _write(files, voice, target, rate, stem_gain_db)
    export = Export(path, rate, frames, level)
    notices = (*performance.notices, *remove_stems(earlier, may=stems and force))
    return Rendered(export, walked.seed, tuple(stem_paths), stem_gain_db, notices)


def render_midi(
    score: Score,
    path: Path,
    *,
    bars: int = DEFAULT_BARS,
    seed: int | None = None,
    force: bool = False,
) -> Transcribed:
    """Write a walk as a MIDI file, a track for each layer, without what is muted or at level 0."""
    walked, settings = Bars(score, bars, new_seed() if seed is None else seed), score.settings
    check_writable(path, force=force)
    if not walked.hits and (why := walked.why_silent()):  # the master shuts no note
        raise QuarantineError("silent", why, "MIDI")
    steps = zip_longest(*map(_steps, settings.layers, walked.spoken), fillvalue=TrackCell())
    grid = Grid(settings.cells_per_beat, settings.cells_per_bar)
    tracks = list(map(TrackLabel.of, settings.layers)) if needs_format_2(score) else []
    write_sections([(grid, zip(repeat(settings.bpm), steps))], path, tracks)
    return Transcribed(sum(map(len, walked.hits.values())), walked.length_s, walked.seed)


def _steps(layer: Layer, spoken: list[tuple[Symbol, bool]]) -> Iterator[TrackCell]:
    steps = {(symbol, seam): TrackCell(seam=seam) for symbol, seam in set(spoken)}
    for symbol, seam in steps:
        if symbol != Symbol.REST and layer.level(symbol):
            strip = layer.strips[symbol]
            steps[symbol, seam] = TrackCell(strip.midi_note, strip.velocity, seam)
    return map(steps.__getitem__, spoken)


def _check_length(length_s: float) -> None:
    if length_s > MAX_HOURS * 3600:
        raise RenderError(
            f"that is {length_s / 3600:,.2f} hours of audio, and a render holds {MAX_HOURS} "
            "with its tail; give fewer bars"
        )


def _write(files: ExitStack, source: Source, path: Path, rate: int, gain_db: float) -> None:
    write = files.enter_context(encoding(path, rate, factor_of(gain_db)))
    for block in source():
        write(block)


def _writing(blocks: Iterator[Block], write: Write) -> Iterator[Block]:
    for block in blocks:
        write(block)
        yield block
