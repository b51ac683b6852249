"""Analyses scores, audio files and folders, on all cores."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ... import PossiblesError
from ...analysis.audio import SUFFIXES, audio_files
from ...analysis.likeness import LikenessError, rank
from ...analysis.phrase import PHRASE
from ...analysis.pipeline import Progress, analyze_file, analyze_voice_file
from ...analysis.report import Report
from .. import threads
from ..files import open_regular
from ..score import SCORE_SUFFIX, OutOfRangeError, Score, read_score
from .finding import Finding

SCORE_KEY = re.compile(rb'"(toy|params|tree|root)"\s*:')
HEAD_BYTES = 4096
TELL_S = 0.1


class _AbandonedError(Exception):
    """Stops the work on a long file that nobody waits for any more."""


def survey(
    paths: Iterable[Path], *, phrase: bool = False, progress: Progress = lambda _: None
) -> list[Finding]:
    """A finding for each input, in order. A folder gives its files, and a bad input its error.

    With `phrase`, a file plays the standard phrase, and so does each of a score's voices.
    """
    inputs = [found for path in paths for found in _expand(path, phrase)]
    results = [[found] if isinstance(found, Finding) else [] for found in inputs]
    shares, waiting, abandoned = [0.0] * len(inputs), enumerate(inputs), False

    def tell(number: int, share: float) -> None:
        if abandoned:
            raise _AbandonedError
        shares[number] = share

    def work() -> None:
        with suppress(_AbandonedError):
            for number, found in waiting:
                if isinstance(found, Path):
                    results[number] = _examine(found, phrase, partial(tell, number))
                tell(number, 1.0)

    jobs = [threads.start("analysis", work) for _ in inputs[: os.cpu_count() or 1]]
    try:
        while wait(jobs, TELL_S).not_done:
            progress(sum(shares) / len(shares))
    finally:
        abandoned = True
        wait(jobs)
    for job in jobs:
        job.result()
    return [finding for findings in results for finding in findings]


def survey_score(score: Score, name: str, *, phrase: bool = False) -> list[Finding]:
    """The findings for a score that is already open."""
    # Late, since an audio file needs no machine.
    from .describing import analyze_score, analyze_score_voice, voices_of

    notices = tuple(score.notices)
    if not phrase:
        return [Finding(name, analyze_score(score), notices=notices)]
    first, *rest = (
        Finding(name, analyze_score_voice(score, *strip), voice=voice)
        for voice, strip in voices_of(score).items()
    )
    return [replace(first, notices=notices), *rest]


def likeness_to(path: Path) -> Callable[[list[Finding]], list[Finding]]:
    """A way to order `:p2` findings by likeness to an audio file, with the unreadable last."""
    if _is_score(path):
        raise LikenessError(f"{path} is a score; the sound to match is an audio file")
    target = analyze_voice_file(path)
    rank(target, [])  # refuses a quarantined target before any other work is done

    def ranked(findings: list[Finding]) -> list[Finding]:
        read = [finding for finding in findings if finding.report]
        matches = rank(target, [finding.report for finding in read if finding.report])
        scored = [replace(read[match.candidate], likeness=match.score) for match in matches]
        return scored + [finding for finding in findings if not finding.report]

    return ranked


def _expand(path: Path, phrase: bool) -> Iterator[Path | Finding]:
    if not os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises on a name too long)
        yield path
        return
    try:
        files = audio_files(path, SUFFIXES if phrase else SUFFIXES | {SCORE_SUFFIX})
    except PossiblesError as error:
        yield Finding(str(path), error=str(error))
        return
    # Sample packs hold JSON of their own, which is no mistake.
    files = [f for f in files if f.suffix.lower() in SUFFIXES or SCORE_KEY.search(_head(f))]
    kinds = "audio files" if phrase else "audio files or scores"
    yield from files
    if not files:
        yield Finding(str(path), error=f"{path}: this folder holds no {kinds}")


def _examine(path: Path, phrase: bool, tell: Progress) -> list[Finding]:
    try:
        if _is_score(path):
            return survey_score(read_score(path), str(path), phrase=phrase)
        return [
            Finding(str(path), analyze_voice_file(path) if phrase else analyze_file(path, tell))
        ]
    except OutOfRangeError as error:
        from .describing import WALK_TAG

        detail = str(error).removeprefix(f"{path}: ")
        report = Report(PHRASE.tag if phrase else WALK_TAG, "out_of_domain", detail)
        return [Finding(str(path), report, stray=(error.place, error.value))]
    except PossiblesError as error:
        return [Finding(str(path), error=str(error))]


def _is_score(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix == SCORE_SUFFIX or (suffix not in SUFFIXES and _head(path).lstrip()[:1] == b"{")


def _head(path: Path) -> bytes:
    with suppress(OSError), open_regular(path) as file:  # its reader will say what is wrong
        return file.read(HEAD_BYTES)
    return b""
