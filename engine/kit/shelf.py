"""The folder that is being browsed: its scan, and the rows that stand for it."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from .. import threads
from ..files import FileError, user_folder, write_private
from ..score import Layer
from ..tree import SOUNDS, Symbol
from .sample import Order, Sample, arrange
from .scan import Scan


@dataclass(frozen=True)
class Ranking:
    vetted: list[Sample] = field(default_factory=list)
    refused: list[Sample] = field(default_factory=list)
    like: Sample | None = None  # what the scores measure likeness to
    scores: dict[str, float] = field(default_factory=dict)  # by source


class Shelf:
    """Opens on the folder of last time, or else on that of a sample in use."""

    def __init__(self, layer: Layer, sound: Symbol) -> None:
        self.order, self.ranking = Order.LIKENESS, Ranking()
        self._listed: object = None
        self._known: dict[str, Sample] = {}
        samples = _samples(layer)
        self.scan = Scan(_last_folder() or (samples[0].parent if samples else None), samples)
        self.aim(layer, sound)

    def open(self, folder: Path, layer: Layer) -> None:
        self.scan.cancel()
        self._known |= self.scan.known
        self.scan = Scan(folder, _samples(layer))
        threads.start("noting the folder", _keep_folder, folder)

    def aim(self, layer: Layer, sound: Symbol) -> None:
        """Measure likeness to a voice as it is now. The rows then stay put while it is swapped."""
        self.voice = layer.strips[sound].voice
        self.sound, self._like = sound, source_of(layer, sound)

    def known(self, source: str) -> Sample | None:
        return self.scan.known.get(source) or self._known.get(source)

    @property
    def is_stale(self) -> bool:
        return self._listed != self._wish()

    def relist(self) -> None:
        """Bring `ranking` up to date. This is slow for a large folder, and safe in a thread."""
        scan, _, order, like = wish = self._wish()
        vetted, scores = arrange(scan.vetted[:], order, like)
        if like and like.path and (own := self.known(self.voice)):
            scores |= arrange([own], order, like)[1]
        refused = sorted(scan.refused, key=lambda sample: sample.source.casefold())
        self.ranking, self._listed = Ranking(vetted, refused, like, scores), wish

    def _wish(self) -> tuple[Scan, int, Order, Sample | None]:
        like = self.known(self._like)
        if not (like and like.is_vetted):  # then the built-in voice is the one that plays
            like = self.known(self.voice)
        return (
            self.scan,
            self.scan.progress[0],
            self.order,
            like if like and like.is_vetted else None,
        )


def source_of(layer: Layer, sound: Symbol) -> str:
    return str(layer.strips[sound].sample or layer.strips[sound].voice)


def _samples(layer: Layer) -> list[Path]:
    return [sample for sound in SOUNDS if (sample := layer.strips[sound].sample)]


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
