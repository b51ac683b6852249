"""The callback's work at each cell: take a step, strike its voice, and report it."""

from typing import Any

import numpy as np

from ...dsp.jit import array_at, fence, record_at, stage
from ...dsp.layout import DELAY_FRAMES, MIX, QUANTUM, RACK
from ...dsp.rack import strike
from ..tree.arena import MAX_DEPTH, NODE, ROOT
from ..tree.symbols import Symbol
from ..tree.walk import descend, draw, lean, step
from .layout import CELL, CELL_RING, DECK, NOTHING, TABLE

REST = int(Symbol.REST)

for _law in (lean, draw, descend, step):
    stage(_law, fastmath=False)


@stage
def take_requests(machine: Any, at_bar_line: bool) -> None:
    """Do what the hand has asked of the reader, if its time has come."""
    resets, homes = machine.resets_asked, machine.homes_asked
    fence()
    cued = machine.cued
    if resets != machine.resets_done:
        machine.resets_done = resets
        machine.bar, machine.slot, machine.reader = 0, 0, ROOT
        at_bar_line = True
    if at_bar_line and (homes != machine.homes_done or cued != machine.deck):
        machine.homes_done, machine.deck, machine.reader = homes, cued, ROOT


@stage
def speak(machine: Any, header: Any, offset: int) -> float:
    """Speak the cell that falls `offset` frames into this quantum. Returns its length in frames."""
    if machine.slot >= record_at(machine.deck, DECK).cells_per_bar:
        machine.bar, machine.slot = machine.bar + 1, 0
    take_requests(machine, machine.slot == 0)
    deck = record_at(machine.deck, DECK)
    nodes = array_at(array_at(deck.handle, np.uint64)[0], NODE)
    reader = machine.reader if _is_held(nodes, machine.reader) else ROOT
    # A link's value is the address of what is read next, which orders those two reads on ARM.
    node, seam, machine.generator = step(
        nodes["children"], nodes["count"], reader, deck.bias, machine.generator
    )
    symbol = NOTHING if node == ROOT else nodes[node].symbol
    machine.reader = array_at(deck.handle, np.uint64)[1] = node  # which the tree will not reuse

    cell = array_at(machine.cell_ring, CELL)[(header.cells + 1) % CELL_RING]
    cell.muted = False
    if 0 <= symbol < REST:
        _strike(machine, deck, symbol, offset)
        cell.muted = record_at(deck.mix, MIX).gain[symbol] == 0
    cell.node, cell.symbol, cell.seam = node, symbol, seam
    cell.frame = header.frames + offset + DELAY_FRAMES
    cell.due_s = machine.origin_s + (machine.clock + offset + DELAY_FRAMES) / header.rate
    cell.bar, cell.slot, cell.deck, cell.run = machine.bar, machine.slot, deck.serial, header.run
    cell.bpm, cell.cells_per_beat = machine.bpm, deck.cells_per_beat
    cell.cells_per_bar = deck.cells_per_bar
    fence()
    cell.number = header.cells = header.cells + 1
    machine.slot += 1
    return float(header.rate * 60 / (cell.bpm * cell.cells_per_beat))


@stage
def _is_held(nodes: Any, node: int) -> bool:
    """Whether the reader's node is still in the tree, and not inside a cut."""
    for _ in range(MAX_DEPTH):
        if node == ROOT:
            break
        parent = nodes[node].parent
        if nodes[parent].children[nodes[node].symbol] != node:
            return False
        node = parent
    return True


@stage
def _strike(machine: Any, deck: Any, symbol: int, offset: int) -> None:
    tables = deck.tables
    if not tables:
        return
    table = array_at(tables, TABLE)[symbol]
    if table.variants and table.channels and table.frames:
        variant = machine.hits[symbol] % table.variants
        address = np.int64(table.samples) + variant * table.channels * table.frames * 4
        rack = record_at(machine.rack, RACK)
        strike(rack, symbol, address, table.channels, table.frames, offset)
        table.rings_until = machine.clock + table.frames + 2 * QUANTUM
        machine.hits[symbol] += 1
