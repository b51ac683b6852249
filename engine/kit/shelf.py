"""The folder that is being browsed: its scan, and the rows that stand for it."""

import os
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...dsp.voices import VOICES
from .. import threads
from ..files import FileError, user_folder, write_private
from ..score import Settings, Strip
from .filling import pick_kit
from .kit import Kit, kit_from, kit_of, samples_of
from .sample import Order, Sample, arrange
from .scan import Scan


class Wish(NamedTuple):
    """What the user has asked to see."""

    scan: Scan
    voice: str
    source: str  # what that voice played when it was aimed at
    order: Order
    filter: str


@dataclass(frozen=True)
class Ranking:
    wish: Wish | None = None
    measured: tuple[int, int] = (0, 0)  # how far the scan had come
    vetted: list[Sample] = field(default_factory=list)  # with the other built-in voices
    refused: list[Sample] = field(default_factory=list)
    like: Sample | None = None  # what the scores measure likeness to
    scores: dict[str, float] = field(default_factory=dict)  # by source
    has_folders: bool = False  # whether the files lie in more than one


class Shelf:
    """Opens on the folder of last time, or else on that of a sample in use."""

    def __init__(self, settings: Settings, strip: Strip) -> None:
        self.order, self.filter, self.ranking = Order.LIKENESS, "", Ranking()
        self._known: dict[str, Sample] = {}
        samples = samples_of(settings)
        self.scan = Scan(lambda: _last_folder() or next((s.parent for s in samples), None), samples)
        self.aim(strip)

    def open(self, folder: Path, settings: Settings) -> None:
        self.scan.cancel()
        self._known |= self.scan.known
        self.scan, self.filter = Scan(folder, samples_of(settings)), ""
        threads.start("noting the folder", _keep_folder, folder)

    def aim(self, strip: Strip) -> None:
        """List for a strip as it is now. The rows then stay put while it is swapped."""
        self.strip, self.voice = strip, strip.voice

    def swap(self, source: str) -> dict[str, Any]:
        """What that strip's settings become, to play a file or a built-in voice."""
        voice, sample = (source, None) if source in VOICES else (self.voice, Path(source))
        note = self.strip.note if voice == self.voice else None
        return {"voice": voice, "sample": sample, "note": note}

    def known(self, source: str) -> Sample | None:
        return self.scan.known.get(source) or self._known.get(source)

    @property
    def wish(self) -> Wish:
        return Wish(self.scan, self.voice, source_of(self.strip), self.order, self.filter)

    @property
    def is_stale(self) -> bool:
        return (self.ranking.wish, self.ranking.measured) != (self.wish, _measured(self.scan))

    def relist(self) -> None:
        """Bring `ranking` up to date. This is slow for a large folder, and safe in a thread."""
        scan, voice, source, order, _ = wish = self.wish
        measured, built_in, like = _measured(scan), self._built_in(), self.known(source)
        own = built_in.pop(voice, None)
        like = like if like and like.is_vetted else own  # which is then the one that plays
        files = _filtered(scan.vetted[:], wish)
        vetted, scores = arrange(files + _filtered([*built_in.values()], wish), order, voice, like)
        scores |= arrange([own] if own else [], order, voice, like)[1]
        refused = sorted(_filtered(scan.refused[:], wish), key=lambda s: s.source.casefold())
        has_folders = len({sample.source.rpartition(os.sep)[0] for sample in scan.vetted[:]}) > 1
        self.ranking = Ranking(wish, measured, vetted, refused, like, scores, has_folders)

    def best_kit(self, settings: Settings) -> Kit:
        """For those voices, from the files that pass the filter. As slow as `relist`."""
        files = _filtered(self.scan.vetted[:], self.wish)
        return kit_from(pick_kit(kit_of(settings), files, self._built_in()))

    def _built_in(self) -> dict[str, Sample]:
        return {voice: own for voice in VOICES if (own := self.known(voice)) and own.is_vetted}


def source_of(strip: Strip) -> str:
    return str(strip.sample or strip.voice)


def _measured(scan: Scan) -> tuple[int, int]:
    return len(scan.known), scan.progress[0]


def _filtered(samples: list[Sample], wish: Wish) -> list[Sample]:
    """Those with every word in their name, or in a folder's below the one that is scanned."""
    start, words = len(str(wish.scan.folder)), _plain(wish.filter).split()

    def passes(sample: Sample) -> bool:
        text = _plain(sample.source[start:] if sample.path else sample.name)
        return all(word in text for word in words)

    return list(filter(passes, samples)) if words else samples


def _plain(text: str) -> str:
    """macOS keeps an accent apart from its letter, and a keyboard does not."""
    return unicodedata.normalize("NFC", text).casefold()


def _note() -> Path:
    return user_folder("state") / "samples-folder"


def _keep_folder(folder: Path) -> None:
    with suppress(FileError):  # it only saves typing
        write_private(_note(), os.fsencode(folder))


def _last_folder() -> Path | None:
    with suppress(OSError):
        if (name := os.fsdecode(_note().read_bytes())) and "\0" not in name:
            return Path(name)
    return None
