"""A scan of a folder, as its caller sees it. The work is done in other processes."""

import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from ...dsp.voices import VOICES
from .. import threads
from ..children import Child, ChildError
from .sample import Sample


class Scan:
    """Begins at once, and fills its lists as results come. They only grow.

    The built-in voices and `references` are measured first, to be looked up in `known`. In place
    of a folder it takes a function that finds one, which may then wait on a disk.
    """

    def __init__(
        self, folder: Path | Callable[[], Path | None] | None, references: Iterable[Path] = ()
    ) -> None:
        self.folder = None if callable(folder) else _absolute(folder)
        self.is_finding = callable(folder)
        self.known: dict[str, Sample] = {}  # by source
        self.vetted: list[Sample] = []
        self.refused: list[Sample] = []  # quarantined or unreadable
        self.trouble: str | None = None  # why the lists are not the whole folder
        self.ended = threading.Event()
        self._found: set[str] = set()
        self._is_cancelled = False
        self._child: Child | None = None
        scanning = threads.start("the scan", self._run, folder, [*VOICES, *map(str, references)])
        scanning.add_done_callback(lambda _: self.ended.set())

    @property
    def progress(self) -> tuple[int, int]:
        """How many files are done, and how many have been found so far."""
        return len(self.vetted) + len(self.refused), len(self._found)

    def cancel(self) -> None:
        """Returns at once. What has been measured stays listed and cached."""
        self._is_cancelled = True
        if self._child:
            self._child.end()

    def _run(self, find: object, references: list[str]) -> None:
        if callable(find):
            self.folder, self.is_finding = _absolute(find()), False
        try:
            with Child(linger_s=0.5) as self._child:
                if not self._is_cancelled:
                    folder = str(self.folder or "")
                    self.trouble = self._child.call(_scan, folder, references, hear=self._take)
        except ChildError:
            if not self._is_cancelled:
                self.trouble = "The scan broke off; choose the folder again to go on"

    def _take(self, note: str | bytes) -> None:
        """The path of a file that has been found, or the line of one that has been measured."""
        if isinstance(note, str):
            self._found.add(source := note)
        else:
            measured = Sample.from_line(note)
            self.known[source := measured.source] = measured
        if source in self._found and (sample := self.known.get(source)):
            (self.vetted if sample.is_vetted else self.refused).append(sample)


def _absolute(folder: Path | None) -> Path | None:
    return folder and Path(os.path.abspath(folder))  # noqa: PTH100 (takes out "..")


def _scan(folder: str, references: list[str]) -> str | None:
    from .scanner import Scanner  # which only the child has a use for

    return Scanner().scan(folder, references)
