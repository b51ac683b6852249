"""Kills sessions in a storm of edits and reopens them, printing a line of JSON for each kill.

It is a program of its own so that it forks a small process with no threads.
"""

import json
import mmap
import os
import random
import signal
import sys
import time
import traceback
from pathlib import Path

from possibles.engine.score import default_score, score_bytes
from possibles.engine.sessions import Session
from possibles.engine.tree import ROOT

LANES, KILLS_A_LANE, EDIT_S = 10, 10, 0.01


def edit(score, remember=lambda reason: None):
    """The next edit. It depends only on the score, whose `events` counts the edits."""
    tree = score.tree
    rng, node = random.Random(tree.events), ROOT
    with tree.lock:
        for _ in range(rng.randint(4, 30)):
            node = tree.plant(node, rng.randrange(5))
        if rng.random() < 0.02:
            remember("cut")
            tree.unlink(node)
        tree.bump(node)
        tree.events += 1


def storm(name, progress):
    session = Session.open(name)
    while True:
        edit(session.score, session.remember)
        progress[0] = session.score.tree.events
        time.sleep(EDIT_S)


def lane(name):
    rng, expected = random.Random(name), default_score()
    progress = memoryview(mmap.mmap(-1, 8)).cast("q")
    for _ in range(KILLS_A_LANE):
        progress[0] = expected.tree.events
        victim = fork(storm, name, progress)
        time.sleep(rng.choice([rng.uniform(0, 0.2), *[rng.uniform(1.2, 1.8)] * 3]))
        os.kill(victim, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1])
        with Session.open(name) as session:
            while expected.tree.events < session.score.tree.events:
                edit(expected)
            folder = Path(os.environ["POSSIBLES_HOME"], "data", "sessions", name)
            result = {
                "status": status,
                "behind_s": (progress[0] - session.score.tree.events) * EDIT_S,
                "edits": session.score.tree.events,
                "is_whole": score_bytes(session.score) == score_bytes(expected),
                "oddities": [*session.notices, *filter(None, [session.copy_of, session.trouble])],
                "drafts": len(list(folder.rglob(".draft-*"))),
            }
        os.write(1, f"{json.dumps(result)}\n".encode())


def fork(work, *arguments):
    if child := os.fork():
        return child
    try:
        signal.alarm(300)  # nothing outlives a test that was interrupted
        work(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    import filelock  # noqa: F401  # once, rather than in every child

    lanes = [fork(lane, f"lane {number}") for number in range(LANES)]
    sys.exit(any([os.waitpid(child, 0)[1] for child in lanes]))  # noqa: C419
