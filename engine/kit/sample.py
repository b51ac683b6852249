"""What a scan knows of one sound, and the orders in which sounds are listed."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ... import printable
from ...analysis import words
from ...analysis.kinds import Kind
from ...analysis.likeness import rank
from ...analysis.naming import is_side_stroke, named_kinds, named_voices, sample_kind
from ...analysis.phrase import PHRASE
from ...analysis.report import Report
from ...analysis.timbre import Timbre
from ...dsp.voices import VOICES

UNREADABLE = "unreadable"


class Suits(IntEnum):
    """How well a sample would take a voice's place, the best first."""

    NAMED = 0  # as that very voice
    AKIN = 1  # as one that can stand in: a bongo for a conga
    KIND_NAMED = 2
    KIND_HEARD = 3
    RIVAL = 4  # of its kind, but named as another voice: an open hat for a closed one
    OTHER = 5


@dataclass(frozen=True)
class Sample:
    source: str  # an absolute path, or the word of a built-in voice
    report: Report  # its verdict on the standard phrase, its timbre and its length alone

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        source, quarantine, detail, heard = json.loads(line)
        timbre = heard and Timbre(*heard)._replace(profile=tuple(heard[-1]))
        length_s = timbre.length_s if timbre else 0.0
        return cls(source, Report(PHRASE.tag, quarantine, detail, length_s=length_s, timbre=timbre))

    def as_line(self) -> bytes:
        """For the pipe and the cache. Unlike orjson, `json` carries names that are not Unicode."""
        report = self.report
        return json.dumps([self.source, report.quarantine, report.detail, report.timbre]).encode()

    @cached_property
    def path(self) -> Path | None:
        return None if self.source in VOICES else Path(self.source)

    @property
    def name(self) -> str:
        path = self.path
        return printable(path.name) if path else f"built-in {VOICES[self.source].label}"

    @property
    def is_vetted(self) -> bool:
        return self.report.timbre is not None

    @cached_property
    def kind(self) -> Kind:
        """By its name or its folder where they say, and by sound otherwise."""
        if not (path := self.path):
            return VOICES[self.source].kind
        return sample_kind(path, timbre) if (timbre := self.report.timbre) else "other"

    def suits(self, voice: str) -> Suits:
        is_named, voices = self._named
        if voice in voices:
            return Suits.NAMED if voices[voice] else Suits.AKIN
        if self.kind != VOICES[voice].kind:
            return Suits.OTHER
        return Suits.RIVAL if voices else Suits.KIND_NAMED if is_named else Suits.KIND_HEARD

    @cached_property
    def is_side_stroke(self) -> bool:
        return bool(self.path and is_side_stroke(self.path))

    @cached_property
    def _named(self) -> tuple[bool, dict[str, bool]]:
        """Whether its name says a kind, and which voices."""
        if not (path := self.path):
            return True, {self.source: True}
        kinds = named_kinds(path)
        return bool(kinds), named_voices(path, kinds or [self.kind])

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


class Order(Enum):
    LIKENESS = "likeness"
    BRIGHTNESS = "brightness"
    NOISINESS = "noisiness"
    LENGTH = "length"
    NAME = "name"


def arrange(
    samples: Sequence[Sample], order: Order, voice: str, like: Sample | None
) -> tuple[list[Sample], dict[str, float]]:
    """Vetted samples, the most first and ties by path, and each source's score against `like`.

    Files come before built-in voices. By likeness, what suits `voice` better comes before both.
    """
    arranged, scores = sorted(samples, key=lambda sample: sample.source.casefold()), {}
    if like:
        matches = rank(like.report, [sample.report for sample in arranged])
        scores = {arranged[match.candidate].source: match.score for match in matches}
    keys: dict[Order, Callable[[Sample], Any]] = {
        Order.LIKENESS: lambda s: (s.is_side_stroke, -scores.get(s.source, 0.0)),
        Order.BRIGHTNESS: lambda s: -s.brightness,
        Order.NOISINESS: lambda s: -s.noisiness,
        Order.LENGTH: lambda s: -s.report.length_s,
        Order.NAME: lambda s: _counting(s.name),
    }
    by_kind = order is Order.LIKENESS
    arranged.sort(key=lambda s: (by_kind and s.suits(voice), not s.path, keys[order](s)))
    return arranged, scores


def _counting(name: str) -> str:
    """So that "kick 2" comes before "Kick 10"."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), name.casefold())
