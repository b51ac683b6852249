"""Learning from MIDI files and writing them, beside mido only reading or writing the same notes."""

import random
import tempfile
from pathlib import Path

import mido

from possibles.engine.midi import NOTES, MidiCell, write_midi
from possibles.engine.midi.learning import learn

from .timing import best_s, compare, report

LARGEST_FOR_PEER = 200_000  # mido holds an object for each message
NOTES_A_BAR = 16


def performance(path, notes):
    """Sixteenths off the click at uneven strengths, from a stock of 200 bars."""
    rng = random.Random(0)
    bars = [rng.choices([36, 38, 42, 42, 51], k=NOTES_A_BAR) for _ in range(200)]
    track, then = bytearray(), -120
    for cell in range(notes):
        if cell % NOTES_A_BAR == 0:
            bar = rng.choice(bars)
        note, tick = bar[cell % NOTES_A_BAR], cell * 120 + rng.randint(0, 20)
        wait, then = (tick - then - 60 if cell else tick), tick
        track += bytes([wait, 0x99, note, rng.randint(55, 110), 60, 0x89, note, 0])
    path.write_bytes(b"MThd\0\0\0\6\0\0\0\1\1\xe0MTrk" + len(track).to_bytes(4) + track)


def learning(path, notes):
    performance(path, notes)
    ours_s = best_s(lambda: learn([path]), 3)
    if notes <= LARGEST_FOR_PEER:
        peer_s = best_s(lambda: mido.MidiFile(path), 2)
        compare(f"learn {notes:,} notes", ours_s, "mido parsing them", peer_s, at_least=1)
        parse_s = best_s(lambda: learn([path], parse="incremental"), 2)
        compare(f"learn {notes:,} notes, incremental", parse_s, "mido parsing them", peer_s)
    else:
        report(f"learn {notes:,} notes", f"{ours_s * 1e3:.1f} ms")
    return ours_s / notes


def writing(path, bars):
    cells = [MidiCell(cell % 4, cell % 8 == 0, 120) for cell in range(8)] * bars

    def with_mido():
        track = mido.MidiTrack()
        for symbol, _, _ in cells:
            track.append(mido.Message("note_on", channel=9, note=NOTES[symbol], time=120))
            track.append(mido.Message("note_off", channel=9, note=NOTES[symbol], time=120))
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
