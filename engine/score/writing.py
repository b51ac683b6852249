"""From a score to a file that the browser instrument opens too."""

import os
from pathlib import Path

import orjson

from ..files import FileError, write_file
from ..tree import Motifs
from .score import Score
from .settings import Settings
from .settings_json import fx_json, params_json
from .tree_json import branches_json

TOY = "possibles"
FORMAT = 1


def score_bytes(score: Score, folder: Path | None = None) -> bytes:
    """The score file. Samples are named from `folder` or, without one, in full."""
    return encode(score.tree.motifs(), score.tree.events, score.settings, folder)


def write_score(score: Score, path: Path) -> None:
    write_score_bytes(score_bytes(score, Path(os.path.realpath(path)).parent), path)


def write_score_bytes(data: bytes, path: Path) -> None:
    # A rename would go through, but whoever made the file read-only meant it.
    if os.access(path, os.F_OK) and not os.access(path, os.W_OK):
        raise FileError(f"{path} is read-only; save under another name")
    write_file(path, data)


def encode(motifs: Motifs, events: int, settings: Settings, folder: Path | None) -> bytes:
    folder = folder and Path(os.path.realpath(folder))
    # orjson writes no deeper than 255 levels, so the tree goes in as finished text.
    root = b"".join((b'{"s":null,"k":0,"c":[\n', branches_json(motifs).data, b"]}"))
    document = {
        "toy": TOY,
        "format": FORMAT,
        "params": params_json(settings, folder),
        "fx": fx_json(settings),
        "tree": {"n": int(events), "root": orjson.Fragment(root)},
    }
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
