"""The callback's work under a master: when the next cell falls, and which cell that is."""

import math
from typing import Any

from ...dsp.jit import record_at, stage
from ...dsp.layout import DELAY_FRAMES
from ..tree.arena import ROOT
from .layout import DECK, PLAN, SEATS

# Within these the machine hurries or waits, and speaks every cell. Beyond them it jumps.
BEHIND_BEATS, AHEAD_BEATS = 1, 2
SHORTEST_CELL = 0.6  # as a share of its length, so that catching up makes no clump
HAIR = 1e-6


@stage
def keep_time(machine: Any, header: Any, timeline: Any) -> None:
    plan = record_at(record_at(machine.deck, DECK).plan, PLAN)
    per_beat, per_bar = plan.cells_per_beat, plan.cells_per_bar
    cell_frames = header.rate * 60 / (timeline.bpm * per_beat)
    heard_s = machine.origin_s + (machine.clock + DELAY_FRAMES) / header.rate
    # These are all in cells from the master's first beat.
    now = (timeline.beat + (heard_s - timeline.time_s) * timeline.bpm / 60) * per_beat
    spoken = now - (machine.clock - machine.spoken_at) / cell_frames
    first = math.ceil(timeline.start * per_beat - HAIR)
    coming = cell = machine.bar * per_bar + min(machine.slot, per_bar)

    is_fresh = timeline.starts != machine.starts_done
    if is_fresh:  # where a master loops, the cell that was made ahead stands for the first
        machine.starts_done, cell = timeline.starts, first + (abs(spoken - first) < 0.5)
    if not -BEHIND_BEATS * per_beat < cell - now < AHEAD_BEATS * per_beat:
        cell = max(math.ceil(now), first)
    goes_home = is_fresh and first == 0
    if cell != coming or goes_home:
        machine.bar, machine.slot, machine.count = cell // per_bar, cell % per_bar, cell
        machine.cells_per_beat, machine.cells_per_bar = per_beat, per_bar
        header.run += machine.spoken_at > -math.inf  # to those who follow the rings, it is a break
        for number in range(SEATS):
            seat = machine.seats[number]
            seat.reader, seat.is_moved = ROOT if goes_home else seat.reader, True
    machine.frames_to_cell = max((max(cell, spoken + SHORTEST_CELL) - now) * cell_frames, 0) + 0.5
