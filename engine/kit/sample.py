"""What a scan knows of one sound, and the orders in which sounds are listed."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ... import printable
from ...analysis import words
from ...analysis.kinds import Kind
from ...analysis.likeness import rank
from ...analysis.naming import sample_kind
from ...analysis.phrase import PHRASE
from ...analysis.report import Report
from ...analysis.timbre import Timbre
from ...dsp.voices import VOICES

UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Sample:
    source: str  # an absolute path, or the word of a built-in voice
    report: Report  # its verdict on the standard phrase, its timbre and its length alone

    @classmethod
    def from_row(cls, row: list[Any]) -> Self:
        source, quarantine, detail, heard = row
        timbre = heard and Timbre(*heard)._replace(profile=tuple(heard[-1]))
        length_s = timbre.length_s if timbre else 0.0
        return cls(source, Report(PHRASE.tag, quarantine, detail, length_s=length_s, timbre=timbre))

    def as_line(self) -> bytes:
        report = self.report
        return encode([self.source, report.quarantine, report.detail, report.timbre])

    @property
    def path(self) -> Path | None:
        return None if self.source in VOICES else Path(self.source)

    @property
    def name(self) -> str:
        return printable(path.name) if (path := self.path) else f"built-in {self.source}"

    @property
    def is_vetted(self) -> bool:
        return self.report.timbre is not None

    @cached_property
    def kind(self) -> Kind:
        """By its name or its folder where they say, and by sound otherwise."""
        if not (path := self.path):
            return VOICES[self.source].kind
        return sample_kind(path, timbre) if (timbre := self.report.timbre) else "other"

    @cached_property
    def character(self) -> str:
        """Three words, or else what is wrong with it."""
        is_read = self.is_vetted or self.report.quarantine
        return words.character(self.report) if is_read else UNREADABLE

    @cached_property
    def brightness(self) -> float:
        return words.brightness(timbre) if (timbre := self.report.timbre) else 0.0

    @cached_property
    def noisiness(self) -> float:
        return words.noisiness(timbre) if (timbre := self.report.timbre) else 0.0


def encode(message: object) -> bytes:
    """One line between processes. Unlike orjson, `json` carries names that are not Unicode."""
    return json.dumps(message).encode() + b"\n"


class Order(Enum):
    LIKENESS = "likeness"
    BRIGHTNESS = "brightness"
    NOISINESS = "noisiness"
    LENGTH = "length"


_MEASURES: dict[Order, Callable[[Sample], float]] = {
    Order.BRIGHTNESS: lambda sample: sample.brightness,
    Order.NOISINESS: lambda sample: sample.noisiness,
    Order.LENGTH: lambda sample: sample.report.length_s,
}


def arrange(
    samples: Sequence[Sample], order: Order, like: Sample | None
) -> tuple[list[Sample], dict[str, float]]:
    """Vetted samples, the most first and ties by path, and each source's score against `like`.

    By likeness, those of its own kind come before all others.
    """
    by_path, scores = sorted(samples, key=lambda sample: sample.source.casefold()), {}
    if like:
        matches = rank(like.report, [sample.report for sample in by_path])
        scores = {by_path[match.candidate].source: match.score for match in matches}
    measure = _MEASURES.get(order, lambda sample: scores.get(sample.source, 0.0))
    arranged = sorted(by_path, key=measure, reverse=True)
    if like and order is Order.LIKENESS:
        arranged.sort(key=lambda sample: sample.kind != like.kind)
    return arranged, scores
