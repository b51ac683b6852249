"""The audio callback: the one function that makes all sound. No Python runs inside it.

A device, the silent clock and an offline render differ only in who calls it. It works a quantum at
a time whatever it is asked for, so its output does not depend on the block size. It never
allocates, locks, raises or loops without a bound.
"""

import math
from typing import Any

import numpy as np

from ...dsp.jit import call, exchange, fence, floats_at, inlined, now_ns, record_at, stage
from ...dsp.layout import DELAY_FRAMES, MIN_RATE, QUANTUM
from .cells import speak, take_plan, take_requests
from .compiling import MACHINE_KERNELS
from .layout import HEADER, MACHINE, SILENT_BLOCK_S, TICKET, TIMELINE
from .timing import keep_time

PA_CONTINUE = 0
PA_LONG = 0xFFFFFFFF  # its `unsigned long` is 32 bits on Windows, and no wider value is used
PA_OUTPUT_UNDERFLOW = 4
FASTEST_DRIFT = 2e-4  # between a sound card's clock and the computer's
LATE_S = 0.02  # a call that is later than its latency by this much has let the buffer run dry
CATCH_UP_S = 0.25  # the silent clock skips a longer stall, so that no clump of hits follows it


@inlined
def _advance(machine: Any, header: Any) -> None:
    """Make the next quantum."""
    if not machine.playing and machine.walking:
        machine.walking = False
        header.stop_due_s = machine.origin_s + (machine.clock + DELAY_FRAMES) / header.rate
    if not header.audible:
        take_requests(machine, machine.slot == 0)
        if machine.playing:  # a Play during the fade has waited for its end
            machine.walking, machine.frames_to_cell, machine.spoken_at = True, 0.5, -math.inf
            header.stop_due_s = math.inf
            fence()  # or a follower could take the last run's stop for this one's
            header.run += 1
    timeline = record_at(machine.timeline, TIMELINE)
    if machine.walking and timeline.is_anchored:
        keep_time(machine, header, timeline)
    is_due = machine.walking and machine.frames_to_cell < QUANTUM
    has_cell = is_due and header.cells != machine.last_cell
    plan = take_plan(machine, has_cell)
    if has_cell:
        offset = int(machine.frames_to_cell)
        machine.frames_to_cell += speak(machine, header, plan, timeline.bpm, offset)
    if machine.walking:
        machine.frames_to_cell -= QUANTUM
    audible = call(machine.rack_function, (machine, plan.mix)) != 0
    if audible or header.audible:
        for ring in range(len(machine.audio_rings)):
            frames = machine.audio_ring_frames[ring]
            if frames:
                address = np.int64(machine.audio_rings[ring]) + header.frames % frames * 8
                _interleave(machine.quantum, 0, QUANTUM, address)
    fence()  # whoever sees the counts move also sees all that they count
    if audible or header.audible:
        header.frames += QUANTUM
    header.audible = audible
    machine.clock += QUANTUM


@stage
def _interleave(quantum: Any, start: int, frames: int, address: int) -> None:
    out = floats_at(address)
    left, right = quantum[0][start:], quantum[1][start:]
    for frame in range(frames):
        out[2 * frame], out[2 * frame + 1] = left[frame], right[frame]


@stage
def _follow_time(machine: Any, rate: int, ticket: Any, frames: int, dropped: bool) -> bool:
    """Keep `origin_s` steady. A call is never early, so the earliest calls tell the truth.

    Returns whether a device ran dry, which PulseAudio now and then fails to report.
    """
    now_s = now_ns(machine.clock_function) * 1e-9
    origin_s = now_s + ticket.latency_s - (machine.clock - machine.unread) / rate
    is_steady = ticket.granted_calls > 0 and not _is_filling(ticket, ticket.dry_frame, frames)
    is_late = is_steady and origin_s - machine.origin_s > ticket.latency_s + frames / rate + LATE_S
    if dropped or is_late:
        ticket.dry_frame = ticket.frames - frames
    elif is_steady:
        origin_s = min(origin_s, machine.origin_s + FASTEST_DRIFT * frames / rate)
    machine.origin_s = origin_s
    ticket.granted_calls += 1
    return dropped or (is_late and ticket.buffer_frames > 0)


@stage
def _is_filling(ticket: Any, dry_frame: int, frames: int) -> bool:
    """A device that is empty takes a bufferful at once, and only then begins to play it."""
    given = ticket.frames - frames - dry_frame  # its latency may leave out two calls' worth
    return bool(ticket.buffer_frames > 0 and given < ticket.buffer_frames + 2 * frames)


@MACHINE_KERNELS.kernel(int, int, int, int, int, int)
def callback(_: int, output: int, frames: int, __: int, status: int, userdata: int) -> int:
    """PortAudio's PaStreamCallback. One caller at a time runs the machine; any other is silent."""
    frames &= PA_LONG
    ticket = record_at(userdata, TICKET)
    ticket.frames += frames
    granted, is_filled = ticket.machine, False
    has_begun = ticket.granted_calls > 0 or not _is_filling(ticket, 0, frames)
    if granted and has_begun and not exchange(granted, 1):
        fence()
        machine = record_at(granted, MACHINE)
        is_barred = machine.barred
        fence()
        if not is_barred and machine.rack:
            _fill(machine, ticket, output, frames, status & PA_OUTPUT_UNDERFLOW != 0)
            is_filled = True
        exchange(granted, 0)
    if not is_filled:
        out = floats_at(output)
        for index in range(frames * ticket.channels):
            out[index] = 0.0
    return PA_CONTINUE


@inlined
def _fill(machine: Any, ticket: Any, output: int, frames: int, dropped: bool) -> None:
    out = floats_at(output)
    header = record_at(machine.header, HEADER)
    if _follow_time(machine, header.rate, ticket, frames, dropped) and header.audible:
        machine.dropouts += 1
    done = 0
    while done < frames:
        if not machine.unread:
            _advance(machine, header)
            machine.unread = QUANTUM
        start, count = QUANTUM - machine.unread, min(machine.unread, frames - done)
        if ticket.channels == 2:
            _interleave(machine.quantum, start, count, output + done * 8)
        else:
            for n in range(count):
                out[done + n] = (machine.quantum[0, start + n] + machine.quantum[1, start + n]) / 2
        machine.unread -= count
        done += count


@MACHINE_KERNELS.kernel(int, int, int, int, int)
def silent_clock(function: int, userdata: int, scratch: int, sleep: int, lock: int) -> int:
    """Call the callback as a device would, free of the GIL, until the ticket is revoked."""
    next_s = 0.0
    while True:
        granted = record_at(userdata, TICKET).machine
        if not granted:
            return 0
        machine = record_at(granted, MACHINE)
        rate = record_at(machine.header, HEADER).rate or MIN_RATE
        frames = int(SILENT_BLOCK_S * rate)
        now_s = now_ns(machine.clock_function) * 1e-9
        if now_s - next_s > CATCH_UP_S:
            next_s = now_s
        if now_s >= next_s:
            call(function, (0, scratch, frames, 0, 0, userdata))
            next_s += frames / rate
        else:
            call(sleep, (lock, int((next_s - now_s) * 1e6) + 1, 0))
