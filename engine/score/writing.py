"""From a score to a file: of format 1, which the browser instrument opens, if that can hold it."""

import os
from pathlib import Path
from typing import Any

import orjson

from ..files import FileError, write_file
from ..tree.arena import ROOT, Nodes, pack
from .layers_json import layer_json
from .remarks import with_extra
from .score import Score, Snapshot
from .settings import Layer
from .settings_json import settings_json
from .tree_json import branches_json

TOY = "possibles"
FORMAT = 2


def needs_format_2(score: Score | Snapshot) -> bool:
    """Whether it holds anything that format 1 has no place for."""
    first, *others = score.stamp.settings.layers
    has_own_keys = any(len(path) == 1 for path, _ in first.extra)
    return bool(others) or has_own_keys or _new_in_format_2(first) != _new_in_format_2(Layer())


def _new_in_format_2(layer: Layer) -> tuple[object, ...]:
    return layer.name, layer.bias, layer.mute, [(s.voice, s.velocity, s.note) for s in layer.strips]


def score_bytes(score: Score | Snapshot, folder: Path | None = None) -> bytes:
    """The score file. Samples are named from `folder` or, without one, in full."""
    snapshot = score.snapshot() if isinstance(score, Score) else score
    _, events, settings = snapshot.stamp
    folder, is_layered = folder and Path(os.path.realpath(folder)), needs_format_2(snapshot)
    document = {
        "toy": TOY,
        "format": 2 if is_layered else 1,
        **settings_json(settings, folder, is_layered=is_layered),
    }
    trees = [_tree_json(*pair) for pair in zip(snapshot.arenas, events, strict=True)]
    if is_layered:
        document["layers"] = [
            with_extra(layer_json(layer, folder) | tree, layer.extra)
            for layer, tree in zip(settings.layers, trees, strict=True)
        ]
    else:
        document |= with_extra(trees[0], settings.layers[0].extra)
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(with_extra(document, settings.extra), option=layout)


def _tree_json(nodes: Nodes, events: int) -> dict[str, Any]:
    # orjson writes no deeper than 255 levels, so the tree goes in as finished text.
    branches = branches_json(pack(nodes, ROOT)).data
    root = orjson.Fragment(b"".join((b'{"s":null,"k":0,"c":[\n', branches, b"]}")))
    return {"tree": {"n": int(events), "root": root}}


def write_score(score: Score, path: Path) -> None:
    refuse_read_only(path)
    write_file(path, score_bytes(score, Path(os.path.realpath(path)).parent))


def refuse_read_only(path: Path) -> None:
    # A rename would go through, but whoever made the file read-only meant it.
    if os.access(path, os.F_OK) and not os.access(path, os.W_OK):
        raise FileError(f"{path} is read-only; save under another name")
