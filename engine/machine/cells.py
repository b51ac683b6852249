"""The callback's work at each cell: each layer takes a step, and its voice is struck."""

from typing import Any

import numpy as np

from ...dsp.jit import array_at, fence, inlined, record_at, stage
from ...dsp.layout import DELAY_FRAMES, QUANTUM, RACK, STRIPS
from ...dsp.rack import choke, let_go, strike
from ..tree.arena import ARENA, MAX_DEPTH, NODE, PERIOD, READER, ROOT
from ..tree.walk import descend, draw, power_of, step
from .layout import CELL, CELL_RING, DECK, LAYER_STRIPS, NOTHING, PLAN, SEATS, TABLE

for _law in (power_of, draw, descend, step):
    stage(_law, fastmath=False)


@stage
def take_requests(machine: Any, at_bar_line: bool) -> None:
    """Do what the hand has asked of the readers, if its time has come."""
    resets, homes = machine.resets_asked, machine.homes_asked
    fence()
    cued = machine.cued
    is_reset = resets != machine.resets_done
    if is_reset:
        machine.resets_done, machine.bar, machine.slot = resets, 0, 0
    if is_reset or (at_bar_line and (homes != machine.homes_done or cued != machine.deck)):
        machine.homes_done, machine.deck, machine.count = homes, cued, 0
        for seat in range(SEATS):
            machine.seats[seat].reader = ROOT


@stage
def take_plan(machine: Any, has_cell: bool) -> Any:
    """The one plan that this quantum follows, with each of its layers in its seat."""
    deck = machine.deck
    plan = record_at(record_at(deck, DECK).plan, PLAN)
    if has_cell:
        if machine.slot >= plan.cells_per_bar:
            machine.bar, machine.slot = machine.bar + 1, 0
        take_requests(machine, machine.slot == 0)
        if machine.deck != deck:
            plan = record_at(record_at(machine.deck, DECK).plan, PLAN)
    for number in range(SEATS):
        seat = machine.seats[number]
        if seat.stay != plan.stays[number]:
            seat.stay, seat.reader, seat.is_waiting = plan.stays[number], ROOT, True
            for symbol in range(LAYER_STRIPS):
                let_go(record_at(machine.rack, RACK), number * LAYER_STRIPS + symbol)
    return plan


@inlined
def speak(machine: Any, header: Any, plan: Any, bpm: float, offset: int) -> float:
    """Speak the cell that falls `offset` frames into this quantum. Returns its length in frames."""
    if machine.cells_per_beat != plan.cells_per_beat or machine.cells_per_bar != plan.cells_per_bar:
        machine.cells_per_beat, machine.cells_per_bar = plan.cells_per_beat, plan.cells_per_bar
        machine.count = machine.slot  # from the bar line, which a change of grid does not move

    cell = array_at(machine.cell_ring, CELL)[(header.cells + 1) % CELL_RING]
    # Every choke comes before any strike, so that hits in one cell never cut each other short.
    for index in range(plan.layer_count):
        layer, said = plan.layers[index], cell.layers[index]
        _walk(machine.seats[layer.seat], layer, machine.count, said)
        _choose(record_at(machine.rack, RACK), layer, said, offset)
    for index in range(plan.layer_count):
        if cell.layers[index].voice != NOTHING:
            _strike(machine, header.rate, plan.layers[index], cell.layers[index].symbol, offset)

    cell.frame = header.frames + offset + DELAY_FRAMES
    cell.due_s = machine.origin_s + (machine.clock + offset + DELAY_FRAMES) / header.rate
    cell.bar, cell.slot, cell.deck, cell.run = machine.bar, machine.slot, plan.deck, header.run
    cell.bpm, cell.cells_per_beat = bpm, plan.cells_per_beat
    cell.cells_per_bar, cell.layer_count = plan.cells_per_bar, plan.layer_count
    fence()
    cell.number = header.cells = header.cells + 1
    machine.spoken_at = machine.clock + offset
    machine.slot += 1
    machine.count += 1
    return float(header.rate * 60 / (cell.bpm * cell.cells_per_beat))


@stage
def _walk(seat: Any, layer: Any, count: int, said: Any) -> None:
    """One layer's step. A new one, or one out of step, starts from home where phrases may begin."""
    handle = array_at(layer.handle, np.int64)
    nodes, period = array_at(handle[ARENA], NODE), max(handle[PERIOD], 1)
    node, seam, steps = _place(nodes, seat.reader), False, 1
    if count % period == 0 or seat.is_moved:
        seat.is_waiting = seat.is_moved = False
        if (nodes[node].depth - count) % period:  # it walks in silence to a master's place
            node, steps = ROOT, 1 + min(count % period, MAX_DEPTH)
    for _ in range(0 if seat.is_waiting else steps):
        node, seam, seat.generator = step(
            nodes["children"], nodes["count"], node, layer.bias, seat.generator
        )
    fence()  # a link has been read, so all that was written before it can be
    seat.reader = handle[READER] = node  # which the tree will not reuse
    said.tree, said.node, said.seam = layer.tree, node, seam
    said.symbol = NOTHING if node == ROOT else nodes[node].symbol


@stage
def _place(nodes: Any, reader: int) -> int:
    """Where a reader goes on from: above any cells that were taken out, or home from a cut."""
    for _ in range(MAX_DEPTH):
        if reader == ROOT or nodes[reader]["count"]:
            break
        reader = nodes[reader].parent
    node = reader
    for _ in range(MAX_DEPTH):
        if node == ROOT:
            break
        parent = nodes[node].parent
        if nodes[parent].children[nodes[node].symbol] != node:
            return ROOT
        node = parent
    return reader


@stage
def _choose(rack: Any, layer: Any, said: Any, offset: int) -> None:
    """Report the strip that a layer has spoken, and cut short what its voice chokes."""
    said.voice, said.velocity, said.note, said.muted = NOTHING, 0, NOTHING, layer.muted
    if 0 <= said.symbol < LAYER_STRIPS:
        strip, own = layer.strips[said.symbol], layer.seat * LAYER_STRIPS + said.symbol
        said.voice, said.velocity, said.note = strip.voice, strip.velocity, strip.note
        said.muted = strip.muted
        for number in range(STRIPS if strip.chokes else 0):
            if number == own or not strip.muted:  # or unmuting would bare a pile of crashes
                choke(rack, number, strip.chokes, offset)


@stage
def _strike(machine: Any, rate: int, layer: Any, symbol: int, offset: int) -> None:
    strip, hits, sound = layer.strips[symbol], machine.seats[layer.seat].hits, machine.sound
    if not strip.table:
        return
    table = record_at(strip.table, TABLE)
    if table.rate == rate and table.variants and table.channels and table.frames:
        variant = hits[symbol] % table.variants
        sound.address = np.int64(table.samples) + variant * table.channels * table.frames * 4
        sound.channels, sound.frames = table.channels, table.frames
        sound.gain, sound.voice = strip.gain, 1 << strip.voice
        strike(record_at(machine.rack, RACK), layer.seat * LAYER_STRIPS + symbol, sound, offset)
        table.rings_until = machine.clock + table.frames + 2 * QUANTUM
        hits[symbol] += 1
