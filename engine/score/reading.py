"""From a file to a score, or to one line that says what is wrong and where."""

import errno
import gc
import json
import os
from pathlib import Path
from typing import Any

import orjson

from ... import printable
from ..files import read_file
from ..tree import MAX_MOTIFS, Tree
from .errors import NewerFormatError, ScoreError, UnreadableError
from .keys import JsonText, count_keys
from .remarks import Remarks
from .score import Score
from .settings_json import read_settings
from .tree_json import NODE_KEYS, TOO_DEEP, TOO_MANY, NodeReader
from .values import SHOWN_CHARACTERS, members, place_of, shown, whole
from .writing import FORMAT, TOY

MAX_FILE_MB = 64
MAX_EVENTS = 2**53  # the largest count that the browser instrument holds exactly
MAX_OBJECTS = MAX_MOTIFS + 1000  # the nodes, and ample room for everything else
TOYS = (TOY, "branches")
DOCUMENT_KEYS = frozenset(("toy", "format", "params", "tree", "fx"))
DEFAULT_FILE = Path(__file__).parents[2] / "default.json"


def read_score(path: Path) -> Score:
    return parse_score(file_bytes(path), path)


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


def _score(document: dict[str, Any], text: JsonText, folder: Path) -> Score:
    if (toy := document.get("toy", TOY)) not in TOYS:
        raise ScoreError(f"this was saved by the toy {shown(toy)}; open a {TOY} score")
    if (version := whole("format", document.get("format", FORMAT), 1, MAX_EVENTS)) > FORMAT:
        raise NewerFormatError(f"format {version} is newer than {FORMAT}; upgrade {TOY} to open it")
    # The tree may be the document itself, and the root may be the tree itself.
    remarks, path = Remarks(text), ("tree",) * ("tree" in document)
    tree = members("tree", document.get("tree", document))
    known = {"n", "root"} if "root" in tree else {"n", *NODE_KEYS}
    has_tree = bool(path or tree.keys() & known)
    if not (has_tree or document.keys() & DOCUMENT_KEYS):
        raise ScoreError('this is JSON but not a score; a score has a "tree"')
    extra = remarks.extra(document, DOCUMENT_KEYS if path else DOCUMENT_KEYS | known)
    extra += remarks.extra(tree, known, *path) if path else ()
    settings = read_settings(document, folder, remarks, extra)
    events = whole(place_of([*path, "n"]), tree.get("n", 0), 0, MAX_EVENTS)
    if "root" in tree:
        path += ("root",)
        root = members(place_of(path), tree["root"])
        reader = NodeReader(root, path, remarks)
    else:
        root = tree
        reader = NodeReader({key: tree[key] for key in NODE_KEYS & tree.keys()}, path, remarks)
    motifs = reader.motifs()
    (root.get("c") or []).clear()  # the reader counts its nodes' keys far faster
    text.refuse_repeats(count_keys(document) + reader.count_keys())
    notices = ["The file holds no tree."] * (not has_tree) + remarks.notices()
    return Score(Tree(motifs, events), settings, notices)
