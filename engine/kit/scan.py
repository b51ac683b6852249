"""A scan of a folder, as its caller sees it. The work is done in other processes."""

import json
import os
import threading
from collections.abc import Iterable
from pathlib import Path
from subprocess import PIPE
from typing import IO, Any

from ...dsp.voices import VOICES
from ..system import start_module
from .sample import Sample


class Scan:
    """Begins at once, and fills its lists as results come. They only grow.

    The built-in voices and `references` are measured first, to be looked up in `known`.
    """

    def __init__(self, folder: Path | None, references: Iterable[Path] = ()) -> None:
        self.folder = folder and Path(os.path.abspath(folder))  # noqa: PTH100 (takes out "..")
        self.known: dict[str, Sample] = {}  # by source
        self.vetted: list[Sample] = []
        self.refused: list[Sample] = []  # quarantined or unreadable
        self.trouble: str | None = None  # why the lists are not the whole folder
        self.ended = threading.Event()
        self._found: set[str] = set()
        self._cancelled = False
        self._lifeline: IO[bytes] | None = None
        arguments = [str(self.folder or ""), *VOICES, *map(str, references)]
        threading.Thread(target=self._run, args=arguments, name="scan", daemon=True).start()

    @property
    def progress(self) -> tuple[int, int]:
        """How many files are done, and how many have been found so far."""
        return len(self.vetted) + len(self.refused), len(self._found)

    def cancel(self) -> None:
        """Returns at once. What has been measured stays listed and cached."""
        self._cancelled = True
        if self._lifeline:
            self._lifeline.close()

    def _run(self, *arguments: str) -> None:
        try:
            scanner = start_module(f"{__package__}.scanner", *arguments, stdin=PIPE, stdout=PIPE)
            with scanner:
                self._lifeline = scanner.stdin
                if self._cancelled:
                    self.cancel()
                for line in scanner.stdout or ():
                    if line.endswith(b"\n"):
                        self._take(json.loads(line))
                if scanner.wait():
                    self.trouble = "The scan broke off; choose the folder again to go on"
        except OSError as error:
            self.trouble = f"The scan could not start: {error.strerror}"
        finally:
            self.ended.set()

    def _take(self, message: Any) -> None:
        if isinstance(message, list):
            source = message[0]
            self.known[source] = Sample.from_row(message)
        elif source := message.get("found"):
            self._found.add(source)
        else:
            self.trouble = message["trouble"]
        if source in self._found and (sample := self.known.get(source)):
            (self.vetted if sample.is_vetted else self.refused).append(sample)
