"""Each command as a user runs it, start-up included, on an input and on ten times that input."""

from benchmarks.timing import MOST_GROWTH, cost, report
from benchmarks.windows import stage
from possibles.engine.score import Score, write_score
from tests.support.terminal import POSSIBLES
from tests.support.trees import random_tree

from .scores import busy_score


def grows(name, arguments):
    """`arguments` makes the command for a job of 1 or 10."""
    small_s, small_mb = cost(*POSSIBLES, *arguments(1), repeats=2)
    large_s, large_mb = cost(*POSSIBLES, *arguments(10))
    figure = f"{small_s:.2f} s, {small_mb:.0f} MB; ten times: {large_s:.2f} s, {large_mb:.0f} MB"
    growth = max(large_s / small_s, large_mb / small_mb)
    report(name, f"{figure} (at most {MOST_GROWTH}x)", growth <= MOST_GROWTH)


def main():
    with stage() as (folder, _):
        for command in ("--help", "show", "sessions", "devices"):
            seconds, megabytes = cost(*POSSIBLES, command, repeats=3)
            report(f"possibles {command}", f"{seconds:.2f} s, {megabytes:.0f} MB")
        busy = busy_score()
        write_score(busy, beat := folder / "beat.json")
        trees = {x: folder / f"trees{x}.json" for x in (1, 10)}
        for x, path in trees.items():
            grown = [random_tree(25_000 * x, seed=seed) for seed in range(4)]
            write_score(Score(grown, busy.settings), path)

        def render(x, bars, suffix):
            return ["render", beat, "--bars", bars * x, "-o", folder / f"{x}{suffix}", "--force"]

        print("Every score here has four layers.")
        grows("show, 100,000 motifs", lambda x: ["show", trees[x]])
        grows("show --json, 100,000 motifs", lambda x: ["show", trees[x], "--json"])
        grows("walk, 25,000 cells", lambda x: ["walk", beat, "--cells", 25_000 * x])
        grows("render with stems, 10 bars", lambda x: [*render(x, 10, ".wav"), "--stems"])
        grows("render to WAV, 100 bars", lambda x: render(x, 100, ".wav"))
        grows("analyze, 194 s", lambda x: ["analyze", folder / f"{x}.wav", "--json"])
        grows("render to MIDI, 1,000 bars", lambda x: render(x, 1000, ".mid"))
        learnt = ["-o", folder / "learnt.json", "--force"]
        grows("learn, 1,000 bars", lambda x: ["learn", folder / f"{x}.mid", *learnt])


if __name__ == "__main__":
    main()
