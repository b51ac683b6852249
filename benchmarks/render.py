"""`render` as a whole command, against FluidSynth playing the same notes to the same kind of file.

It needs Debian's `fluidsynth` and `timgm6mb-soundfont`.
"""

import tempfile
from pathlib import Path

from possibles.engine.score import write_score
from tests.support.terminal import POSSIBLES

from .scores import busy_score, sparse_score
from .timing import compare, in_turns_s, running

FONT = "/usr/share/sounds/sf2/TimGM6mb.sf2"
FLUIDSYNTH = ["fluidsynth", "-ni", "-q", "-O", "s24", "-r", 44_100]
SIZES = (("8 bars", 8, 9), ("10 min", 310, 2))  # name, bars, repeats


def race(name, score, bars, repeats, at_least):
    with tempfile.TemporaryDirectory() as folder:
        source, midi, wav = (Path(folder, f"beat.{kind}") for kind in ("json", "mid", "wav"))
        write_score(score, source)
        render = [*POSSIBLES, "render", source, "--bars", bars, "--seed", 1, "--force", "-o"]
        running(*render, midi)()
        peer = running(*FLUIDSYNTH, "-F", wav.with_stem("peer"), FONT, midi)
        ours_s, peer_s = in_turns_s(running(*render, wav), peer, repeats)
    compare(name, ours_s, "FluidSynth", peer_s, at_least)


def main():
    for kind, score, long_target in (("sparse", sparse_score(), 2), ("busy", busy_score(), 4)):
        for (size, bars, repeats), target in zip(SIZES, (0.5, long_target), strict=True):
            race(f"render, four {kind} layers, {size}", score, bars, repeats, target)


if __name__ == "__main__":
    main()
