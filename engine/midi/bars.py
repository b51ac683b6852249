"""From notes on a grid to each layer's bars. Learning and listening share it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..score import Layer
from ..tree import SOUNDS, Symbol

Bytes = NDArray[np.uint8]
BarRows = Bytes  # a row a bar, a symbol a cell
STRIPS = len(SOUNDS)
NO_STRIP = 255
STRAY_CELLS = 0.35  # a hit this far from its cell yields to one that is on it


class Placed(NamedTuple):
    """Notes in their cells, which are counted on from bar to bar."""

    note: Bytes
    velocity: Bytes
    cell: NDArray[np.int64]
    is_stray: NDArray[np.bool_]


class Deal(NamedTuple):
    """Layers, and where each note goes in them."""

    layers: tuple[Layer, ...]
    strip: Bytes  # counted on from layer to layer, or NO_STRIP
    rank: Bytes  # a note's claim on its cell, lowest first


def nearest_cells(place: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The cell for each place, and whether it is a stray there."""
    cell = np.floor(place + 0.5).astype(np.int64)
    return cell, abs(place - cell) > STRAY_CELLS


def fill(notes: Placed, deal: Deal, bars: int, cells_per_bar: int) -> Bytes:
    """Symbols by layer, bar and cell. Between equal claims on a cell, the earlier strip wins."""
    dealt = deal.strip != NO_STRIP
    layer, symbol = np.divmod(deal.strip[dealt], STRIPS)
    rank = deal.rank[dealt].astype(np.uint16) | notes.is_stray[dealt].astype(np.uint16) << 7
    claim = np.full(len(deal.layers) * bars * cells_per_bar, np.iinfo(np.uint16).max, np.uint16)
    at = layer.astype(np.int64) * bars * cells_per_bar + notes.cell[dealt]
    np.minimum.at(claim, at, rank << 8 | symbol)
    symbols = np.minimum(claim.astype(np.uint8), np.uint8(Symbol.REST))  # the winner's low byte
    return symbols.reshape(len(deal.layers), bars, cells_per_bar)


def commonest(bars: BarRows, count: int) -> NDArray[np.bool_]:
    """Which bars are among the `count` most played. Of equals, the more typical is chosen."""
    spelt = np.ascontiguousarray(bars).view(f"V{bars.shape[1]}").ravel()
    _, first, kind, times = np.unique(spelt, True, True, True)
    agreement = np.sum([np.bincount(column)[column[first]] for column in bars.T], axis=0)
    return np.isin(kind, np.lexsort((first, -agreement, -times))[:count])
