"""The process behind a scan: it walks a folder, and feeds what is not cached to the measurers.

It prints a line for each sample, and objects for its progress. It ends when its input closes.
"""

import os
import sys
import threading
from contextlib import suppress
from itertools import islice
from queue import SimpleQueue
from subprocess import PIPE

from ...analysis.audio import nearest_audio_files
from ...analysis.blocks import AudioError
from ..system import give_way, start_module
from . import measurer
from .cache import Cache, stamp
from .sample import encode

MOST_FILES = 50_000
FILES_A_MEASURER = 16  # fewer are done before another process could start
PIPES = {"stdin": PIPE, "stdout": PIPE}
MEASURER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # or each would start a thread for every core
    # Or glibc would hand each file's buffers back to the system, which costs a quarter of the time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
STOPPED_THE_DECODER = "the decoder stopped on it; export it as WAV or FLAC"


class Scanner:
    def __init__(self) -> None:
        self.cache = Cache()
        self._jobs: SimpleQueue[tuple[str, bytes] | None] = SimpleQueue()
        self._feeders: list[threading.Thread] = []
        self._asked: set[str] = set()
        self._printing = threading.Lock()

    def scan(self, folder: str, references: list[str]) -> None:
        for source in references:
            self._ask(source)
        try:
            files = nearest_audio_files(folder) if folder else iter(())
            for source in islice(files, MOST_FILES):
                self._print(encode({"found": source}))
                self._ask(source)
            if any(files):
                trouble = f"Only the nearest {MOST_FILES:,} files are listed; give a smaller folder"
                self._print(encode({"trouble": trouble}))
        except AudioError as error:
            self._print(encode({"trouble": str(error)}))
        for _ in self._feeders:
            self._jobs.put(None)
        for feeder in self._feeders:
            feeder.join()
        self.cache.close()

    def _ask(self, source: str) -> None:
        if source in self._asked:
            return
        self._asked.add(source)
        if line := self.cache.get(source, stamped := stamp(source)):
            self._print(line)
            return
        self._jobs.put((source, stamped))
        if len(self._feeders) < min(self._jobs.qsize() / FILES_A_MEASURER, os.cpu_count() or 1):
            self._feeders.append(threading.Thread(target=self._feed, daemon=True))
            self._feeders[-1].start()

    def _feed(self) -> None:
        """Keep one measurer busy, and start another if a file brings it down."""
        job = self._jobs.get()
        while job:
            with suppress(OSError), start_module(measurer.__name__, **PIPES) as process:
                assert process.stdin and process.stdout
                while job:
                    process.stdin.write(encode(job[0]))
                    process.stdin.flush()
                    if not (answer := process.stdout.readline()).endswith(b"\n"):
                        break
                    self._print(answer[1:])
                    if answer.startswith(measurer.LASTING):
                        self.cache.put(*job, answer[1:])
                    job = self._jobs.get()
            if job:
                self._print(measurer.unreadable(job[0], STOPPED_THE_DECODER))
                job = self._jobs.get()

    def _print(self, line: bytes) -> None:
        with self._printing, suppress(OSError):  # no reader is left, and the end is near
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()


def _serve(folder: str, *references: str) -> None:
    give_way()
    os.environ.update(MEASURER_ENVIRONMENT)
    scanner = Scanner()

    def end_with_the_caller() -> None:
        os.read(0, 1)
        scanner.cache.close()
        os._exit(0)

    threading.Thread(target=end_with_the_caller, daemon=True).start()
    scanner.scan(folder, list(references))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
