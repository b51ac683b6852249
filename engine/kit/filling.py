"""Picks a kit from what a scan has found."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ...analysis.likeness import rank
from .sample import Order, Sample, Suits, arrange

# Voices that differ only in pitch, from the lowest.
LADDERS = (("low_tom", "mid_tom", "high_tom"), ("low_conga", "high_conga"))


class Offer(NamedTuple):
    suits: Suits
    is_side_stroke: bool
    distance: float
    voice: str
    source: str


def pick_kit(
    voices: Collection[str], samples: Sequence[Sample], built_in: Mapping[str, Sample]
) -> dict[str, Path]:
    """A file for each voice that one suits, and no file twice. The surest matches choose first."""
    offers: list[Offer] = []
    nearest = _nearest([sample for sample in samples if sample.kind == "percussion"], built_in)
    for ladder in LADDERS:
        if set(ladder) & set(voices):
            offers += _by_pitch(ladder, _suited(ladder, samples, nearest))
    for voice in set(voices).difference(*LADDERS):
        suited = _suited([voice], samples, nearest)
        best, scores = arrange(suited, Order.LIKENESS, voice, built_in.get(voice))
        offers += (
            Offer(s.suits(voice), s.is_side_stroke, -scores.get(s.source, 0), voice, s.source)
            for s in best[: len(voices)]
        )
    picked: dict[str, Path] = {}
    for *_, voice, source in sorted(offers):
        if voice in voices and voice not in picked and Path(source) not in picked.values():
            picked[voice] = Path(source)
    return picked


def _nearest(samples: Sequence[Sample], built_in: Mapping[str, Sample]) -> dict[str, str]:
    """By source, the built-in voice that each sounds most like."""
    reports, best = [sample.report for sample in samples], [(-math.inf, "")] * len(samples)
    for voice, own in built_in.items():
        for candidate, score in rank(own.report, reports):
            best[candidate] = max(best[candidate], (score, voice))
    return {sample.source: voice for sample, (_, voice) in zip(samples, best, strict=True)}


def _suited(
    voices: Sequence[str], samples: Sequence[Sample], nearest: dict[str, str]
) -> list[Sample]:
    """Percussion may be anything, so without its name it must sound most like one of `voices`."""

    def is_suited(sample: Sample) -> bool:
        suits = min(map(sample.suits, voices))
        if suits > Suits.AKIN and nearest.get(sample.source, voices[0]) not in voices:
            return False
        return suits < Suits.RIVAL

    return list(filter(is_suited, samples))


def _by_pitch(ladder: Sequence[str], drums: list[Sample]) -> Iterator[Offer]:
    """Each voice takes the middle of its share of the range, so not three strokes of one drum."""
    suits = {drum.source: max(min(map(drum.suits, ladder)), Suits.AKIN) for drum in drums}
    best = min(suits.values(), default=Suits.OTHER)
    drums = [drum for drum in drums if suits[drum.source] == best]
    for is_clear in (lambda drum: not drum.is_side_stroke, _pitch_hz):
        if len(clear := list(filter(is_clear, drums))) >= len(ladder):
            drums = clear
    drums.sort(key=lambda drum: (_pitch_hz(drum), drum.brightness, drum.source))
    for step, voice in enumerate(ladder if drums else ()):
        share = (step + 0.5) / len(ladder)
        # Of too few drums, the outer voices have the first choice.
        yield Offer(best, False, 1 - abs(share - 0.5), voice, drums[int(share * len(drums))].source)


def _pitch_hz(drum: Sample) -> float:
    return (drum.report.timbre and drum.report.timbre.pitch_hz) or 0.0
