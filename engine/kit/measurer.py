"""A process that measures sounds for the scanner: a source in and a sample out, a line each."""

import json
from pathlib import Path

from ... import printable
from ...analysis.blocks import AudioError
from ...analysis.phrase import PHRASE, PHRASE_RATE
from ...analysis.report import Report
from ...dsp.voices import VOICES, print_voice
from ..apart import serve
from .sample import Sample

LASTING, PASSING = b"=", b"~"  # the first byte of an answer: whether it may be cached


def measure(source: str) -> bytes:
    from ...analysis.pipeline import analyze_voice, analyze_voice_file

    try:
        if source in VOICES:
            report = analyze_voice(print_voice(source, PHRASE_RATE)[0], PHRASE_RATE)
        else:
            report = analyze_voice_file(Path(source))
    except AudioError as error:
        line = unreadable(source, str(error).removeprefix(f"{printable(source)}: "))
        return (PASSING if isinstance(error.__cause__, OSError) else LASTING) + line
    return LASTING + Sample(source, report).as_line()


def unreadable(source: str, reason: str) -> bytes:
    return Sample(source, Report(PHRASE.tag, None, reason)).as_line()


if __name__ == "__main__":
    serve(lambda source: json.loads(source.readline()), measure)
