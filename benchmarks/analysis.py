"""Loudness and true peak against libebur128, and the pipeline against librosa with pyloudnorm."""

import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pyebur128
import soundfile

from possibles.analysis.blocks import split
from possibles.analysis.loudness import integrated_lufs
from possibles.analysis.peak import TruePeak
from possibles.analysis.phrase import vet_voice
from possibles.analysis.pipeline import analyze, analyze_file, analyze_voice_file
from tests.support.terminal import POSSIBLES

from . import librosa_peer
from .timing import best_s, compare, cost, in_turns_s, report, running

RATE = 44_100
SIZES = (("5 s", 5, 15), ("10 min", 600, 1))  # name, seconds, repeats
PEER = """
import sys, librosa
from benchmarks.librosa_peer import analyze
print(analyze(*librosa.load(sys.argv[1], sr=None, mono=False)))
"""


def drums(seconds, seed=0):
    """Stereo noise and a low tone, struck twice a second, and nowhere silent."""
    rng = np.random.default_rng(seed)
    t = np.arange(int(seconds * RATE)) / RATE
    sound = 0.1 * rng.standard_normal((2, len(t)), np.float32)
    sound += 0.4 * np.sin(2 * np.pi * 60 * t)
    sound *= np.exp(-(t % 0.5) / 0.1)
    return sound


def libebur128_lufs(interleaved):
    state = pyebur128.R128State(2, RATE, pyebur128.MeasurementMode.MODE_I)
    state.add_frames(interleaved, len(interleaved) // 2)
    return pyebur128.get_loudness_global(state)


def true_peak(sound):
    peak = TruePeak()
    for block in split([sound], RATE):
        peak.feed(block)
    return peak.read()


def libebur128_true_peak(interleaved):
    state = pyebur128.R128State(2, RATE, pyebur128.MeasurementMode.MODE_TRUE_PEAK)
    state.add_frames(interleaved, len(interleaved) // 2)
    return max(pyebur128.get_true_peak(state, channel) for channel in range(2))


def race(name, ours, peer_name, peer, repeats, at_least):
    ours_s, peer_s = in_turns_s(ours, peer, repeats)
    compare(name, ours_s, peer_name, peer_s, at_least)


def whole_commands(path, long):
    soundfile.write(path, drums(2).T, RATE)
    short_s, _ = cost(*POSSIBLES, "analyze", path, repeats=7)
    report("analyze, whole command, 2 s", f"{short_s:.3f} s (target 0.25)", short_s < 0.25)
    ours, peer = running(*POSSIBLES, "analyze", path), running(sys.executable, "-c", PEER, path)
    peer()  # its first run compiles
    for channels, sound in (("mono", long[0]), ("stereo", long.T)):
        soundfile.write(path, sound, RATE)
        race(f"analyze, whole command, 10 min of {channels}", ours, "librosa", peer, 1, 6)


def check_agreement(ours, peer):
    """A race means nothing unless both measure the same thing."""
    for name, value in ours.descriptors._asdict().items():
        assert abs(value - peer[name]) < 0.02, (name, value, peer[name])


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sound.wav")
        for size, seconds, repeats in SIZES:
            sound = drums(seconds)
            ours = partial(integrated_lufs, sound, RATE)
            peer = partial(libebur128_lufs, sound.T.ravel())
            assert abs(ours() - peer()) < 0.01
            race(f"loudness, {size} of stereo", ours, "libebur128", peer, 2 * repeats, 2)
            dense = np.tanh(20 * sound)  # loud throughout, so that no stretch can be passed over
            ours, peer = partial(true_peak, dense), partial(libebur128_true_peak, dense.T.ravel())
            assert abs(ours() / peer() - 1) < 0.001
            race(f"true peak, {size} of stereo", ours, "libebur128", peer, repeats, 2)
            ours, peer = partial(analyze, sound, RATE), partial(librosa_peer.analyze, sound, RATE)
            if seconds < 60:  # the long one races as a command
                check_agreement(ours(), peer())
                race(f"whole pipeline, {size} of stereo", ours, "librosa", peer, repeats, 4)

        whole_commands(path, sound)
        tracemalloc.start()
        analyze_file(path)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        figure = f"{used / 1e6:.0f} MB; decoded as float32 {sound.nbytes / 1e6:.0f} MB"
        report(f"peak allocation, a file of {size}", figure, used < sound.nbytes / 4)

        for seconds in (0.45, 2):
            soundfile.write(path, drums(seconds).T, RATE)
            ours = partial(analyze_voice_file, path)
            peer = partial(librosa_peer.analyze_voice_file, path)
            check_agreement(ours(), peer())
            race(f"a stereo one-shot of {seconds} s on the phrase", ours, "librosa", peer, 15, 4)

    kit = [drums(seconds)[:1] for seconds in (0.5, 0.3, 0.4, 2.5)]
    vetting_s = best_s(lambda: [vet_voice(table, 48_000) for table in kit])
    report("playing and vetting four voices", f"{vetting_s * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
