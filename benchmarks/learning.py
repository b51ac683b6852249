"""Learning from MIDI files and writing them, beside mido only reading or writing the same notes."""

import random
import tempfile
from itertools import count, islice
from pathlib import Path

import mido

from possibles.engine.midi.learning import learn
from tests.support.midi_files import cell, write_midi

from .timing import best_s, compare, report

LARGEST_FOR_PEER = 200_000  # mido holds an object for each message
LIMBS = (  # notes and velocities
    [(36, 100)],
    [(38, 110), (38, 35), (38, 35), (48, 90), (43, 90)],
    [(42, 90), (42, 50), (46, 90), (51, 80)],
    [(44, 60)],
)


def performance(path, notes):
    """Four limbs in sixteenths, off the click at uneven strengths, from a stock of 200 bars."""
    rng = random.Random(0)
    bars = [
        [[rng.choice(limb) for limb in LIMBS if rng.random() < 0.4] for _ in range(16)]
        for _ in range(200)
    ]
    cells = enumerate(cell for _ in count() for cell in rng.choice(bars))
    hits = ((at * 120 + rng.randint(0, 20), *hit) for at, cell in cells for hit in cell)
    track, then = bytearray(), 0
    for tick, note, velocity in sorted(islice(hits, notes)):
        wait, then = tick - then, tick
        track += bytes([0x80 | wait >> 7] * (wait > 127) + [wait & 0x7F])
        track += bytes([0x99, note, velocity + rng.randint(-8, 8), 0, 0x89, note, 0])
    path.write_bytes(b"MThd\0\0\0\6\0\0\0\1\1\xe0MTrk" + len(track).to_bytes(4) + track)


def learning(path, notes):
    performance(path, notes)
    ours_s = best_s(lambda: learn([path]), 3)
    if notes <= LARGEST_FOR_PEER:
        peer_s = best_s(lambda: mido.MidiFile(path), 2)
        target = 10 if notes >= 100_000 else None
        compare(f"learn {notes:,} notes", ours_s, "mido parsing them", peer_s, at_least=target)
        parse_s = best_s(lambda: learn([path], parse="incremental"), 2)
        compare(f"learn {notes:,} notes, incremental", parse_s, "mido parsing them", peer_s)
    else:
        report(f"learn {notes:,} notes", f"{ours_s * 1e3:.1f} ms")
    return ours_s / notes


def writing(path, bars):
    cells = [cell(n % 4, n == 0) for n in range(8)] * bars

    def with_mido():
        track = mido.MidiTrack()
        for _, (step,) in cells:
            track.append(mido.Message("note_on", channel=9, note=step.note, time=120))
            track.append(mido.Message("note_off", channel=9, note=step.note, time=120))
        mido.MidiFile(tracks=[track]).save(path)

    ours_s = best_s(lambda: write_midi(cells, path, cells_per_beat=2, cells_per_bar=8), 3)
    if len(cells) <= LARGEST_FOR_PEER:
        compare(f"write {bars:,} bars", ours_s, "mido", best_s(with_mido, 2), at_least=1)
    else:
        report(f"write {bars:,} bars", f"{ours_s * 1e3:.1f} ms")
    return ours_s / bars


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "part.mid")
        for work, sizes in (
            (learning, (1_000, 100_000, 1_000_000)),
            (writing, (8, 10_000, 100_000)),
        ):
            _, middle_s, large_s = (work(path, size) for size in sizes)
            growth = large_s / middle_s
            figure = f"{growth:.2f}x the time for each (target under 1.5x)"
            report(f"{work.__name__} ten times as much", figure, growth < 1.5)


if __name__ == "__main__":
    main()
