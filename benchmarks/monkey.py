"""Ten minutes of everything that a terminal can send, while playing; or that many seconds."""

import contextlib
import sys

from benchmarks.timing import report
from benchmarks.windows import playing, stage
from possibles.engine.notices import log_path
from tests.support.linking import WITHOUT_LINK
from tests.support.monkey import torment

ROUND_S = 60


def main(seconds=600, first_seed=100):
    with stage() as (folder, _), contextlib.chdir(folder):
        sent, statuses = 0, []
        for seed in range(first_seed, first_seed + max(seconds // ROUND_S, 1)):
            with playing(
                "--session", seed, env={"HOME": str(folder), "PYTHONPATH": WITHOUT_LINK}
            ) as window:
                sent += torment(window, min(seconds, ROUND_S), seed)
                window.process.terminate()
                statuses.append(window.wait_for_exit())
        log = log_path().read_text() if log_path().exists() else ""
    print(log, end="")
    report(f"monkey, {sent:,} events: exit statuses", str(statuses), not any(statuses))
    report(f"monkey, {sent:,} events: errors in the log", log.count("Traceback"), not log)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
