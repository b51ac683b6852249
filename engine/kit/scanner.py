"""The child behind a scan: it walks a folder, and has its own children measure what is new."""

import os
from concurrent.futures import Future
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

from ... import printable
from ...analysis.audio import OneShot, nearest_audio_files, read_one_shot
from ...analysis.blocks import AudioError
from ...analysis.phrase import PHRASE, PHRASE_RATE
from ...analysis.report import Report
from ...analysis.timbre import LISTENED_S
from ...analysis.vetting import vet
from ...dsp.voices import VOICES, print_voice
from .. import threads
from ..children import Child, ChildError, ending, tell
from ..system import lower_priority
from .cache import Cache, stamp
from .sample import Sample

MOST_FILES = 50_000
FILES_A_CHILD = 16  # fewer are done before another process could start
CHILD_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # or each would start a thread for every core
    # Or glibc would hand each file's buffers back to the system, which costs a quarter of the time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
STOPPED_THE_DECODER = "the decoder stopped on it; export it as WAV or FLAC"


class Scanner:
    def __init__(self) -> None:
        lower_priority()
        os.environ.update(CHILD_ENVIRONMENT)
        self._cache = Cache()
        self._jobs: SimpleQueue[tuple[str, bytes] | None] = SimpleQueue()
        self._feeders: list[Future[None]] = []
        self._asked: set[str] = set()

    def scan(self, folder: str, references: list[str]) -> str | None:
        """Returns why that was not the whole folder."""
        try:
            for source in references:
                self._ask(source)
            files = nearest_audio_files(folder) if folder else iter(())
            for source in islice(files, MOST_FILES):
                if ending.is_set():
                    return None
                tell(source)
                self._ask(source)
            too_many = f"Only the nearest {MOST_FILES:,} files are listed; give a smaller folder"
            return too_many if any(files) else None
        except AudioError as error:
            return str(error)
        finally:
            for _ in self._feeders:
                self._jobs.put(None)
            for feeder in self._feeders:
                feeder.result()
            self._cache.close()

    def _ask(self, source: str) -> None:
        if source in self._asked:
            return
        self._asked.add(source)
        if line := self._cache.get(source, stamped := stamp(source)):
            tell(line)
            return
        self._jobs.put((source, stamped))
        if len(self._feeders) < min(self._jobs.qsize() / FILES_A_CHILD, os.cpu_count() or 1):
            self._feeders.append(threads.start("measuring", self._feed))

    def _feed(self) -> None:
        """Keep one child busy, and start another if a file brings it down."""
        while True:
            with Child(log="sound") as child:
                for source, stamped in iter(self._jobs.get, None):
                    if ending.is_set():
                        return
                    try:
                        line, is_lasting = child.call(measure, source)
                    except ChildError:
                        tell(_unreadable(source, STOPPED_THE_DECODER))
                        break
                    tell(line)
                    if is_lasting:
                        self._cache.put(source, stamped, line)
                else:
                    return


def measure(source: str) -> tuple[bytes, bool]:
    """A sample's line, and whether that may be cached."""
    from ...analysis.pipeline import hear_voice

    try:
        if source in VOICES:
            table = print_voice(source, PHRASE_RATE)[0]
            shot = OneShot(table, PHRASE_RATE, vet(table, PHRASE.voices))
        else:
            shot = read_one_shot(Path(source), LISTENED_S)
    except AudioError as error:
        line = _unreadable(source, str(error).removeprefix(f"{printable(source)}: "))
        return line, not isinstance(error.__cause__, OSError)
    return Sample(source, hear_voice(shot)).as_line(), True


def _unreadable(source: str, reason: str) -> bytes:
    return Sample(source, Report(PHRASE.tag, None, reason)).as_line()
