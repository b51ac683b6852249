"""Rendering against pedalboard's chain, how render and analyze grow, and the panel's cost a key."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from pedalboard import Compressor, Distortion, Gain, Limiter, Pedalboard, Reverb
from pedalboard.io import AudioFile

from possibles.analysis.blocks import BLOCK_FRAMES
from possibles.engine.render.bars import Bars
from possibles.engine.render.describing import analyze_score
from possibles.engine.render.performance import Performance
from possibles.engine.render.rendering import render_audio
from possibles.engine.render.survey import survey
from possibles.engine.score import default_score
from tests.support.trees import random_tree

from .keys import key_to_paint_s
from .scores import busy_score
from .timing import best_s, compare, in_turns_s, report
from .windows import drain, playing, press, score_file, stage

RATE, SEED = 44_100, 1
SIZES = (("8 bars", 8, 15), ("10 min", 300, 3))  # name, bars, repeats


def chain():
    return Pedalboard([Gain(), Distortion(), Compressor(), Reverb(), Limiter()])


def pedalboard_blocks(blocks):
    board = chain()
    return (board(block, RATE, reset=False) for block in blocks)


def pedalboard_file(blocks, path):
    with AudioFile(str(path), "w", RATE, 2, bit_depth=24) as file:
        for block in pedalboard_blocks(blocks):
            file.write(block)


def exhaust(blocks):
    for _ in blocks():
        pass


def race(name, ours, peer, repeats, at_least=None):
    ours_s, peer_s = in_turns_s(ours, peer, repeats)
    compare(name, ours_s, "pedalboard", peer_s, at_least)


def race_the_engine(name, score, bars, repeats, at_least):
    """Returns the drums, which the peer is handed ready made, as it reads them fastest."""
    performance = Performance(Bars(score, bars, SEED), RATE)
    drums = [np.ascontiguousarray(block.T) for block in performance.blocks()]
    assert drums[0].shape == (2, BLOCK_FRAMES)
    effects = partial(exhaust, partial(pedalboard_blocks, drums))
    race(name, partial(exhaust, performance.blocks), effects, repeats, at_least)
    return drums


def against_pedalboard(folder):
    score = default_score()
    for size, bars, repeats in SIZES:
        drums = race_the_engine(f"the engine alone, {size}", score, bars, repeats, 4)
        for suffix, raw, target in (
            (".wav", True, 3),
            (".wav", False, None),
            (".flac", True, None),
        ):
            path = folder / f"ours{suffix}"
            ours = partial(render_audio, score, path, bars=bars, seed=SEED, raw=raw, force=True)
            peer = partial(pedalboard_file, drums, folder / f"peer{suffix}")
            race(f"render{' --raw' * raw} to {suffix}, {size}", ours, peer, repeats, target)


def layers_against_pedalboard():
    for size, bars, repeats in SIZES:
        race_the_engine(f"four layers, {size}", busy_score(), bars, repeats, 6)


def growth(name, small, large):
    """`large` is ten times the job."""
    small_s, large_s = best_s(small, 3), best_s(large, 2)
    tracemalloc.start()
    large()
    peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    figure = f"{small_s:.2f} s to {large_s:.2f} s; {large_s / small_s:.1f}x; peak {peak_mb:.0f} MB"
    report(name, f"{figure} (target 12x)", large_s <= 12 * small_s)


def linearity(folder):
    score, short, long = default_score(), folder / "short.wav", folder / "long.wav"
    render = partial(render_audio, score, seed=SEED, force=True)
    growth("render, 2 min to 20", partial(render, short, bars=60), partial(render, long, bars=600))
    growth("analyze, 2 min to 20", partial(survey, [short]), partial(survey, [long]))
    render(short, bars=1)
    few, many = (partial(survey, [short] * count) for count in (50, 500))
    growth("analyze, 50 files to 500", few, many)
    report("analyze a score", f"{best_s(partial(analyze_score, score)) * 1e3:.1f} ms")


def keys_under_the_panel():
    """Each of these keys puts the panel out of date. The machine is playing."""
    with stage() as (folder, _):
        for motifs in (15, 100_000):
            with playing(score_file(folder, motifs, random_tree(motifs))) as window:
                closed_s = key_to_paint_s(window, "][", 40)
                press(window, "i")
                loading_s = key_to_paint_s(window, "][", 10)
                drain(window, 5)
                open_s = key_to_paint_s(window, "][", 40)
            times = zip(("closed", "opening", "open"), (closed_s, loading_s, open_s), strict=True)
            figure = "; ".join(f"{state} {time_s * 1e3:.1f} ms" for state, time_s in times)
            report(f"bias key to paint by the panel, {motifs:,} motifs", figure)


def main():
    with tempfile.TemporaryDirectory() as folder:
        against_pedalboard(Path(folder))
        layers_against_pedalboard()
        linearity(Path(folder))
    keys_under_the_panel()


if __name__ == "__main__":
    main()
