"""A first and a second scan of a library of one-shots, against librosa on as many cores."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import soundfile

from possibles.engine.kit import load_voice
from possibles.engine.kit.scan import Scan
from possibles.engine.kit.scanner import CHILD_ENVIRONMENT
from possibles.engine.system import lower_priority
from possibles.engine.tree import Symbol

from .timing import best_s, compare, report

FILES, FEW_FILES, PEER_FILES = 2000, 100, 400
PEER_JOBS = {"analyze_voice_file": "the descriptors", "hear_voice_file": "what a scan does"}
RATES = (44_100, 44_100, 44_100, 48_000, 48_000, 96_000, 22_050)
FORMATS = [("wav", "PCM_16")] * 3 + [("wav", "PCM_24")] * 3
FORMATS += [("wav", "FLOAT"), ("flac", None), ("aiff", None), ("ogg", None)]


def write_library(folder, files):
    """Tones and noise that die away, from 0.08 to 4 s long with a median of 0.5 s."""
    rng, paths = np.random.default_rng(0), []
    for k in range(files):
        rate, (suffix, subtype) = rng.choice(RATES), FORMATS[k % len(FORMATS)]
        length_s = np.clip(rng.lognormal(np.log(0.5), 0.9), 0.08, 4)
        t = np.arange(int(length_s * rate)) / rate
        noise = rng.uniform(-1, 1, (len(t), rng.integers(1, 3))) * rng.uniform(0.01, 0.5)
        tone = 0.45 * np.sin(2 * np.pi * 45 * 2 ** rng.uniform(0, 5) * t)
        sound = (noise + tone[:, None]) * np.exp(-7 * t / length_s)[:, None]
        paths.append(folder / f"pack {k // 100}" / f"hit {k}.{suffix}")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(paths[-1], sound, rate, subtype)
    return paths


def scan(folder):
    """From the call to the last result, with the start of every process."""
    start, found = time.perf_counter(), Scan(folder)
    found.ended.wait()
    assert not (found.refused or found.trouble)
    return time.perf_counter() - start, found


def peer_measures(job, path):
    from . import librosa_peer

    return getattr(librosa_peer, job)(path)


def peer_scan_s(job, paths, cores):
    """A process a core. Returns the time to start them, and the time for `paths` once warm."""
    os.environ.update(CHILD_ENVIRONMENT)  # the same help, and below the same priority, as ours
    start, measure = time.perf_counter(), partial(peer_measures, job)
    with ProcessPoolExecutor(cores, get_context("spawn"), lower_priority) as pool:
        list(pool.map(measure, paths[:cores]))
        starting_s = time.perf_counter() - start
        list(pool.map(measure, paths[: 20 * cores]))
        start = time.perf_counter()
        answers = list(pool.map(measure, paths, chunksize=4))
        took_s = time.perf_counter() - start
    assert all(answer.get("is_vetted", True) for answer in answers)
    return starting_s, took_s


def main():
    cores = os.cpu_count()
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        os.environ["POSSIBLES_HOME"] = str(top / "home")
        paths = write_library(top / "library", FILES)
        write_library(top / "few", FEW_FILES)
        scan(None)  # each side compiles its kernels, if that has never been done
        for job in PEER_JOBS:
            peer_measures(job, paths[0])
        report(f"a first scan of {FEW_FILES} one-shots", f"{scan(top / 'few')[0]:.2f} s")

        first_s, found = scan(top / "library")
        assert len(found.vetted) == FILES
        second_s = scan(top / "library")[0]
        for job, what in PEER_JOBS.items():
            starting_s, some_s = peer_scan_s(job, paths[:PEER_FILES], cores)
            peer_s = starting_s + some_s * FILES / PEER_FILES
            compare(
                f"a first scan of {FILES:,}; librosa finding {what}", first_s, "librosa", peer_s, 4
            )
            figure = f"{starting_s:.1f} s to start, and the rest scaled up from {PEER_FILES} files"
            report(f"  both from a standing start on {cores} cores; librosa", figure)
        figure = f"{second_s * 1e3:.0f} ms; {second_s / first_s:.1%} of the first (target 10%)"
        report("a second scan", figure, second_s < first_s / 10)

        fresh = iter(paths)
        load_s = best_s(lambda: load_voice(Symbol.KICK, next(fresh), 48_000), 10)
        report("fitting a one-shot to a voice, best of ten", f"{load_s * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
