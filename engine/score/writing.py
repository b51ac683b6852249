"""From a score to a file that the browser instrument opens too."""

import os
from pathlib import Path

import orjson

from ..files import FileError, write_file
from ..tree.arena import ROOT, pack
from .score import Score, Snapshot
from .settings_json import settings_json, with_extra
from .tree_json import branches_json

TOY = "possibles"
FORMAT = 1


def score_bytes(score: Score | Snapshot, folder: Path | None = None) -> bytes:
    """The score file. Samples are named from `folder` or, without one, in full."""
    snapshot = score.snapshot() if isinstance(score, Score) else score
    _, (events,), settings = snapshot.stamp
    # orjson writes no deeper than 255 levels, so the tree goes in as finished text.
    branches = branches_json(pack(snapshot.arenas[0], ROOT)).data
    root = orjson.Fragment(b"".join((b'{"s":null,"k":0,"c":[\n', branches, b"]}")))
    document = {
        "toy": TOY,
        "format": FORMAT,
        **settings_json(settings, folder and Path(os.path.realpath(folder))),
        "tree": {"n": int(events), "root": root},
    }
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(with_extra(document, settings.extra), option=layout)


def write_score(score: Score, path: Path) -> None:
    refuse_read_only(path)
    write_file(path, score_bytes(score, Path(os.path.realpath(path)).parent))


def refuse_read_only(path: Path) -> None:
    # A rename would go through, but whoever made the file read-only meant it.
    if os.access(path, os.F_OK) and not os.access(path, os.W_OK):
        raise FileError(f"{path} is read-only; save under another name")
