"""Ten minutes of play under random keys, resizes and session switches; or that many seconds."""

import random
import sys
import time

import psutil

from benchmarks.dropouts import counted_on
from benchmarks.timing import report
from benchmarks.windows import drain, playing, press, repainted, stage
from possibles.engine.score import Score, read_score
from possibles.engine.score.gallery import EXAMPLES
from possibles.engine.sessions import CUE_KEYS, Session, assign_cue
from tests.support.trees import random_tree

KEYS = [
    *"asdfgasdfgppouhjklc[]{}0.,1234z",
    *["up", "down", "left", "right", "enter", "tab", "escape", "escape", "ctrl+r", "backspace"],
]
SIZES = [(80, 24), (140, 40), (40, 12), (100, 30), (64, 18), (200, 60)]
FLAT_MB = 10


def main(seconds=600):
    rng, megabytes = random.Random(4), []
    with stage():
        scores = [read_score(example.path) for example in EXAMPLES[:3]]
        scores += [Score(random_tree(motifs)) for motifs in (2500, 100_000)]
        for key, score in zip(CUE_KEYS, scores, strict=True):
            Session.adopt(score, f"bank {key}").close()
            assign_cue(key, f"bank {key}")
        with playing() as window:
            process, start = psutil.Process(window.process.pid), time.monotonic()
            while time.monotonic() < start + seconds and window.process.poll() is None:
                for key in rng.choices(KEYS, k=60):
                    press(window, key)
                    drain(window, 0.04)
                press(window, str(rng.choice(CUE_KEYS)))
                window.resize(*rng.choice(SIZES))
                megabytes.append(process.memory_info().rss / 1e6)
            press(window, "escape")
            screen = repainted(window)
            press(window, "ctrl+q")
            status = window.wait_for_exit()
    assert "Sound: default" in screen, screen
    report(f"soak of {seconds} s: dropouts", counted_on(screen), not counted_on(screen))
    report(f"soak of {seconds} s: exit status", status, status == 0)
    third = len(megabytes) // 3
    middle, last = (sum(megabytes[n * third :][:third]) / third for n in (1, 2))
    figure = f"{middle:.0f} MB in the middle third, {last:.0f} MB in the last"
    report(f"soak of {seconds} s: memory", figure, last - middle < FLAT_MB)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
