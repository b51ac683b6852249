"""The process behind `Watch`: scores come in on standard input, and reports go out."""

import os
import pickle
import sys
import threading
from queue import SimpleQueue

from ... import PossiblesError
from ..score import Score, Settings
from ..tree import ROOT, Tree
from ..tree.arena import Nodes, pack

Requests = SimpleQueue[tuple[Nodes, Settings]]


def _listen(requests: Requests) -> None:
    """The input ends when the instrument does, however it does. So do we, even while compiling."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _serve(requests: Requests) -> None:
    from .describing import analyze_score

    while True:
        nodes, settings = requests.get()
        try:
            answer = pickle.dumps((analyze_score(Score(Tree(pack(nodes, ROOT)), settings)), ""))
        except PossiblesError as error:
            answer = pickle.dumps((None, str(error)))
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    waiting = Requests()
    threading.Thread(target=_listen, args=[waiting], daemon=True).start()
    _serve(waiting)
