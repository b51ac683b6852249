"""A process that measures sounds for the scanner: a source in and a sample out, a line each."""

import json
import os
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

from ... import printable
from ...analysis.blocks import AudioError
from ...analysis.phrase import PHRASE, PHRASE_RATE
from ...analysis.report import Report
from ...dsp.voices import VOICES, print_voice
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


def _serve() -> None:
    sources: SimpleQueue[str] = SimpleQueue()

    def listen() -> None:
        try:
            for line in open(0, "rb", closefd=False):  # noqa: SIM115 (its own, so no exit waits on it)
                sources.put(json.loads(line))
        finally:
            os._exit(0)  # the scanner has gone, so the file in hand is no longer wanted

    threading.Thread(target=listen, daemon=True).start()
    while True:
        sys.stdout.buffer.write(measure(sources.get()))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
