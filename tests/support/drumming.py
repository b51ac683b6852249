"""MIDI files for tests and benchmarks, written by mido or byte by byte, never by the product."""

import random
import struct
from collections import Counter

import mido

from .trees import weights

TICKS = 480
LETTERS = "KSc*."  # by symbol
NOTE_OF = {"K": 36, "S": 38, "c": 56, "*": 49, "h": 42, "r": 51}


def played(text, cells_per_beat=2, start=0, velocity=100):
    """(beat, note, velocity) for each letter. Spaces and bar lines take no time."""
    return [
        (start + cell / cells_per_beat, NOTE_OF[letter], velocity)
        for cell, letter in enumerate(text.replace(" ", "").replace("|", ""))
        if letter != "."
    ]


def humanised(hits, lag=0.0, spread=0.025, seed=0):
    rng = random.Random(seed)
    return [(max(at + lag + rng.gauss(0, spread), 0), *hit) for at, *hit in hits]


def track(hits, metres=(), tempos=(), channel=10):
    events = [
        (at, mido.MetaMessage("time_signature", numerator=count, denominator=unit))
        for at, count, unit in metres
    ]
    events += [(at, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(bpm))) for at, bpm in tempos]
    for at, note, velocity in hits:
        on = mido.Message("note_on", channel=channel - 1, note=note, velocity=velocity)
        events += [(at, on), (at + 0.1, on.copy(velocity=0))]
    messages, then = mido.MidiTrack(), 0
    for at, message in sorted(events, key=lambda event: event[0]):
        message.time, then = round(at * TICKS) - then, round(at * TICKS)
        messages.append(message)
    return messages


def saved(path, *tracks, kind=1):
    mido.MidiFile(type=kind, ticks_per_beat=TICKS, tracks=list(tracks)).save(path)
    return path


def chunk(name, data):
    return name + struct.pack(">I", len(data)) + data


def raw(*tracks, division=96, kind=1):
    header = chunk(b"MThd", struct.pack(">HHH", kind, len(tracks), division))
    return header + b"".join(chunk(b"MTrk", bytes.fromhex(events)) for events in tracks)


def phrases(tree):
    """Each whole phrase, in letters, with the weight on its last branch."""
    found = weights(tree)
    inner = {motif[:-1] for motif in found}
    return Counter({spelt(motif): k for motif, k in found.items() if motif not in inner})


def spelt(symbols):
    return "".join(LETTERS[symbol] for symbol in symbols)
