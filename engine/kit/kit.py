"""A kit: the samples that a score's voices play, apart from that score."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...dsp.voices import VOICES
from ..score import Settings, Strip

Kit = Mapping[str, list[Strip]]
"""By voice, the strips that have it. Only their samples count, and whether they are soft."""

Changes = dict[tuple[int, int], dict[str, Any]]
"""New values for strips, by layer and symbol."""


def strips_of(settings: Settings) -> Iterator[tuple[tuple[int, int], Strip]]:
    for number, layer in enumerate(settings.layers):
        yield from (((number, symbol), strip) for symbol, strip in enumerate(layer.strips))


def samples_of(settings: Settings) -> list[Path]:
    return list(dict.fromkeys(strip.sample for _, strip in strips_of(settings) if strip.sample))


def kit_of(settings: Settings) -> Kit:
    kit: dict[str, list[Strip]] = {}
    for _, strip in strips_of(settings):
        kit.setdefault(strip.voice, []).append(strip)
    return kit


def kit_from(samples: Mapping[str, Path]) -> Kit:
    return {voice: [Strip(sample=sample)] for voice, sample in samples.items()}


def matched(settings: Settings, kit: Kit) -> Changes:
    """A sample, or none, for each strip whose voice the kit has.

    Soft strips take from soft ones where there are any, and several of one voice take in turn.
    """
    changes: Changes = {}
    turns: Counter[tuple[str, bool]] = Counter()
    for place, strip in strips_of(settings):
        if offered := kit.get(strip.voice):
            offered = [other for other in offered if other.is_soft == strip.is_soft] or offered
            turn = turns[strip.voice, strip.is_soft]
            changes[place] = {"sample": offered[turn % len(offered)].sample}
            turns[strip.voice, strip.is_soft] += 1
    return changes


def changed(settings: Settings, changes: Changes) -> Settings:
    for (layer, symbol), values in changes.items():
        for name, value in values.items():
            settings = settings.set(name, value, symbol, layer)
    return settings


def with_kit(settings: Settings, kit: Kit) -> Settings:
    return changed(settings, matched(settings, kit)) if kit else settings


def displaced(settings: Settings, kit: Kit) -> list[str]:
    """The voices whose own samples would not be heard under a kit."""
    pairs = zip(strips_of(settings), strips_of(with_kit(settings, kit)), strict=True)
    return [own.voice for (_, own), (_, heard) in pairs if own.sample not in (None, heard.sample)]


def labels(voices: Iterable[str]) -> str:
    return ", ".join(VOICES[voice].label for voice in dict.fromkeys(voices))
