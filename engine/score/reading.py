"""From a file to a score, or to one line that says what is wrong and where."""

import errno
import gc
import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ... import printable
from ..files import read_file
from ..tree import MAX_MOTIFS, Motifs, Tree
from ..tree.tree import TOO_DEEP, TOO_MANY
from .errors import NewerFormatError, ScoreError, UnreadableError
from .keys import JsonText, count_keys
from .layers_json import layer_records, read_layer
from .remarks import Remarks
from .score import Score
from .settings import Layer, Settings
from .settings_json import read_settings
from .tree_json import NODE_KEYS, NodeReader
from .values import SHOWN_CHARACTERS, Place, members, place_of, shown, whole
from .writing import FORMAT, TOY

MAX_FILE_MB = 64
MAX_EVENTS = 2**53  # the largest count that the browser instrument holds exactly
MAX_OBJECTS = MAX_MOTIFS + 1000  # the nodes, and ample room for everything else
TOYS = (TOY, "branches")
DOCUMENT_KEYS = frozenset(("toy", "format", "params", "tree", "fx"))
SCORE_KEYS = DOCUMENT_KEYS | {"layers", "root", "c"}
DEFAULT_FILE = Path(__file__).parents[2] / "default.json"


def read_score(path: Path) -> Score:
    return parse_score(file_bytes(path), path)


def format_of(path: Path) -> int | None:
    """None unless the file is JSON that says it is a score, or holds a tree."""
    with suppress(ScoreError):
        document, _ = _document(file_bytes(path))
        if document.get("toy", TOY) in TOYS and document.keys() & SCORE_KEYS:
            return _format(document)
    return None


def default_score() -> Score:
    """What a new session starts from: "groove and fill"."""
    try:
        return read_score(DEFAULT_FILE)
    except ScoreError as error:
        return Score(notices=[f"Starting from the empty tree: {error}"])


def file_bytes(path: Path) -> bytes:
    try:
        return read_file(path, MAX_FILE_MB)
    except (OSError, ValueError) as error:
        kind = ScoreError if getattr(error, "errno", 0) == errno.EFBIG else UnreadableError
        raise kind(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error


def parse_score(data: bytes, path: Path) -> Score:
    """The score in `data`. Errors name `path`, and samples are found from its folder."""
    # Collections among a million fresh nodes, none of them garbage, would double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _score(*_document(data), Path(os.path.realpath(path)).parent)
    except ScoreError as error:
        error.args = (f"{path}: {error}",)
        raise
    finally:
        if collecting:
            gc.enable()


def _document(data: bytes) -> tuple[dict[str, Any], JsonText]:
    if data.startswith(b"MThd"):
        raise ScoreError("this is a MIDI file; grow a score from it with `possibles learn`")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ScoreError(f"byte {error.start:,} is not text; a score is JSON in UTF-8") from None
    if not text or text.isspace():
        raise ScoreError("the file is empty; a score is JSON")
    if text.count("{") > MAX_OBJECTS:
        raise ScoreError(f"there are too many nodes; {TOO_MANY}")
    try:
        return members("the whole file", orjson.loads(text)), JsonText(text.encode())
    except orjson.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        if "depth" in error.msg:
            raise ScoreError(f"{place} is too deep; {TOO_DEEP}") from None
        word = "".join(text[error.pos : error.pos + SHOWN_CHARACTERS].split()[:1])
        near = f", at {printable(word)}" if word else ""
        raise ScoreError(f"{place} is not valid JSON: {error.msg}{near}") from None


def _format(document: dict[str, Any]) -> int:
    return whole("format", document.get("format", 2 if "layers" in document else 1), 1, MAX_EVENTS)


def _score(document: dict[str, Any], text: JsonText, folder: Path) -> Score:
    if (toy := document.get("toy", TOY)) not in TOYS:
        raise ScoreError(f"this was saved by the toy {shown(toy)}; open a {TOY} score")
    if (version := _format(document)) > FORMAT:
        raise NewerFormatError(f"format {version} is newer than {FORMAT}; upgrade {TOY} to open it")
    remarks = Remarks(text)
    if "tree" in document and "layers" in document:
        raise ScoreError('there are both "tree" and "layers"; move the tree into a layer')
    if version == 1 and "layers" in document:
        raise ScoreError('format 1 has no "layers"; say "format": 2')
    settings, found = (_one_layer if version == 1 else _layers)(document, folder, remarks)
    if (motifs := sum(len(tree.motifs) for tree in found)) > MAX_MOTIFS:
        raise ScoreError(f"there are {motifs:,} motifs; {TOO_MANY}")
    text.refuse_repeats(count_keys(document) + sum(tree.keys for tree in found))
    return Score((Tree(tree.motifs, tree.events) for tree in found), settings, remarks.notices())


class _Found(NamedTuple):
    motifs: Motifs
    events: int
    keys: int  # in its nodes, which it has taken out of the document


def _one_layer(
    document: dict[str, Any], folder: Path, remarks: Remarks
) -> tuple[Settings, list[_Found]]:
    # The tree may be the document itself.
    path = ("tree",) * ("tree" in document)
    tree = members("tree", document.get("tree", document))
    known = _tree_keys(tree)
    if not (path or tree.keys() & known):
        if not document.keys() & DOCUMENT_KEYS:
            raise ScoreError('this is JSON but not a score; a score has a "tree"')
        remarks.others.append("The file holds no tree.")
    extra = remarks.extra(document, DOCUMENT_KEYS if path else DOCUMENT_KEYS | known)
    own = remarks.extra(tree, known, *path) if path else ()
    settings = read_settings(document, folder, remarks, is_layered=False)
    layer = replace(settings.layers[0], extra=own)
    settings = replace(settings, layers=(layer,), extra=extra + settings.extra)
    return settings, [_tree(tree, path, layer, remarks)]


def _layers(
    document: dict[str, Any], folder: Path, remarks: Remarks
) -> tuple[Settings, list[_Found]]:
    records, extra = layer_records(document), remarks.extra(document, {*DOCUMENT_KEYS, "layers"})
    settings, layers, found = read_settings(document, folder, remarks, is_layered=True), [], []
    for number, record in enumerate(records):
        layer, path = read_layer(record, number, folder, remarks), ("layers", number, "tree")
        if "tree" not in record:
            remarks.others.append(f"layers[{number}] holds no tree.")
        tree = members(place_of(path), record.get("tree", {}))
        own = remarks.extra(tree, _tree_keys(tree), *path, under=path[:-1])
        layers.append(replace(layer, extra=layer.extra + own))
        found.append(_tree(tree, path, layer, remarks))
    return replace(settings, layers=tuple(layers), extra=extra + settings.extra), found


def _tree_keys(tree: dict[str, Any]) -> set[str]:
    """The root may be the tree itself."""
    return {"n", "root"} if "root" in tree else {"n", *NODE_KEYS}


def _tree(tree: dict[str, Any], path: Place, layer: Layer, remarks: Remarks) -> _Found:
    events = whole(place_of([*path, "n"]), tree.get("n", 0), 0, MAX_EVENTS)
    if "root" in tree:
        path += ("root",)
        root = members(place_of(path), tree["root"])
    else:
        root = {key: tree[key] for key in NODE_KEYS & tree.keys()}
    reader = NodeReader(root, path, [strip.voice for strip in layer.strips], remarks)
    motifs = reader.motifs()
    (root.get("c") or []).clear()  # the reader counts its nodes' keys far faster
    return _Found(motifs, events, reader.count_keys())
