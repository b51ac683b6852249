"""A deck at one instant, spelt as the record that the callback reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...dsp.voices import VOICES
from ..kit import LoadedVoice
from ..score.settings import FULL_VELOCITY, Layer, Settings
from ..tree import SOUNDS, Tree
from .layout import LAYER_STRIPS, NOTHING, PLAN, TABLE

_NUMBERS = {name: number for number, name in enumerate(VOICES)}
_CHOKES = {name: sum(1 << _NUMBERS[other] for other in VOICES[name].chokes) for name in VOICES}


class Table:
    """A voice, and the record through which the callback plays it."""

    def __init__(self, voice: LoadedVoice, rate: int) -> None:
        self.voice, self.rate = voice, rate
        self._record = np.array([(voice.table.ctypes.data, *voice.table.shape, rate, 0)], TABLE)
        self.address: int = self._record.ctypes.data

    @property
    def rings_until(self) -> int:
        return int(self._record["rings_until"][0])


@dataclass(frozen=True)
class Seated:
    """A layer's place in the machine, which it keeps for as long as its tree is in the deck."""

    tree: Tree
    seat: int
    stay: int  # no other has the same, so the callback can tell when a seat has changed hands
    tables: tuple[Table | None, ...] = (None,) * LAYER_STRIPS


@dataclass(frozen=True)
class Plan:
    record: NDArray[np.void]
    layers: Sequence[Seated]  # whose trees and tables the record points at


def make_plan(
    deck: int, settings: Settings, layers: Sequence[Seated], *, dry: bool, solo: str | None
) -> Plan:
    records = np.zeros(1, PLAN)
    plan, mix = records[0], records[0]["mix"]
    plan["deck"], plan["layer_count"] = deck, len(layers)
    mix["dry"], mix["layered"] = dry, len(layers) > 1
    for name in ("cells_per_beat", "cells_per_bar"):
        plan[name] = settings.get(name)
    for name in ("master", "drive", "glue", "reverb"):
        mix[name] = settings.get(name)
    for index, (layer, seated) in enumerate(zip(settings.layers, layers, strict=True)):
        tree, seat = seated.tree, seated.seat
        strips = [_strip(layer, sound, seated.tables[sound], solo) for sound in SOUNDS]
        handle, bias = tree.handle.ctypes.data, settings.bias_of(index)
        plan["layers"][index] = tree.serial, handle, seat, bias, layer.mute, strips
        plan["stays"][seat] = seated.stay
        own = slice(seat * LAYER_STRIPS, (seat + 1) * LAYER_STRIPS)
        mix["gain"][own] = [layer.level(sound) for sound in SOUNDS]
        mix["pan"][own] = [strip.pan for strip in layer.strips]
    return Plan(records, layers)


def _strip(layer: Layer, symbol: int, table: Table | None, solo: str | None) -> tuple[float, ...]:
    strip = layer.strips[symbol]
    return (
        table.address if table else 0,
        _CHOKES[strip.voice],
        (strip.velocity / FULL_VELOCITY) ** 2 if solo in (None, strip.voice) else 0,
        _NUMBERS[strip.voice],
        strip.velocity,
        NOTHING if strip.note is None else strip.note,
        not layer.level(symbol),
    )
