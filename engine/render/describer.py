"""The process behind `Watch`: scores come in on standard input, and reports go out."""

import pickle

from ... import PossiblesError
from ..apart import serve
from ..score import Score, Settings
from ..tree import ROOT, Tree
from ..tree.arena import Nodes, pack


def _describe(request: tuple[Nodes, Settings]) -> bytes:
    from .describing import analyze_score

    nodes, settings = request
    try:
        return pickle.dumps((analyze_score(Score(Tree(pack(nodes, ROOT)), settings)), ""))
    except PossiblesError as error:
        return pickle.dumps((None, str(error)))


if __name__ == "__main__":
    serve(pickle.load, _describe)
