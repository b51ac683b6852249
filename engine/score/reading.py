"""From a file to a score, or to one line that says what is wrong and where."""

import gc
import json
import os
import stat
from pathlib import Path
from typing import Any

import orjson

from ... import printable
from ..tree import MAX_MOTIFS, Tree
from .errors import NewerFormatError, ScoreError, UnreadableError
from .score import Score
from .settings_json import read_settings
from .tree_json import NODE_KEYS, TOO_DEEP, TOO_MANY, NodeReader
from .values import SHOWN_CHARACTERS, Mendings, members, shown, whole
from .writing import FORMAT, TOY

MAX_FILE_BYTES = 64 << 20
MAX_EVENTS = 2**53  # the largest count that the browser instrument holds exactly
MAX_OBJECTS = MAX_MOTIFS + 1000  # the nodes, and ample room for everything else
TOYS = (TOY, "branches")
DOCUMENT_KEYS = frozenset(("toy", "format", "params", "tree", "fx"))
TREE_KEYS = frozenset(("n", "root"))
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
    """The content of a file that could be a score. A pipe or a device might never end."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise UnreadableError(f"{path} is a folder; name a score file")
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError(f"{path} is a pipe or a device; name a score file")
        if status.st_size > MAX_FILE_BYTES:
            raise ScoreError(f"{path} is too large; a score file holds {MAX_FILE_BYTES >> 20} MB")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UnreadableError(f"cannot read {path}: {cause}") from error


def parse_score(data: bytes, path: Path) -> Score:
    """The score in `data`. Errors name `path`, and samples are found from its folder."""
    # Collections among a million fresh nodes, none of them garbage, would double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _score(_document(data), Path(os.path.realpath(path)).parent)
    except ScoreError as error:
        error.args = (f"{path}: {error}",)
        raise
    finally:
        if collecting:
            gc.enable()


def _document(data: bytes) -> dict[str, Any]:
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
        return members("the whole file", orjson.loads(text))
    except orjson.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        if "depth" in error.msg:
            raise ScoreError(f"{place} is too deep; {TOO_DEEP}") from None
        word = "".join(text[error.pos : error.pos + SHOWN_CHARACTERS].split()[:1])
        near = f", at {printable(word)}" if word else ""
        raise ScoreError(f"{place} is not valid JSON: {error.msg}{near}") from None


def _score(document: dict[str, Any], folder: Path) -> Score:
    if (toy := document.get("toy", TOY)) not in TOYS:
        raise ScoreError(f"this was saved by the toy {shown(toy)}; open a {TOY} score")
    if (version := whole("format", document.get("format", FORMAT), 1, MAX_EVENTS)) > FORMAT:
        raise NewerFormatError(f"format {version} is newer than {FORMAT}; upgrade {TOY} to open it")
    mendings = Mendings()
    settings = read_settings(document, folder, mendings)
    if "tree" in document:
        mendings.leave_out("", document, DOCUMENT_KEYS)
        tree = _tree(members("tree", document["tree"]), "tree", mendings)
    elif document.keys() & (TREE_KEYS | NODE_KEYS):
        bare = {key: value for key, value in document.items() if key not in DOCUMENT_KEYS}
        tree = _tree(bare, "", mendings)
    elif document.keys() & DOCUMENT_KEYS:
        mendings.leave_out("", document, DOCUMENT_KEYS)
        return Score(Tree(), settings, ["The file holds no tree.", *mendings.notices()])
    else:
        raise ScoreError('this is JSON but not a score; a score has a "tree"')
    return Score(tree, settings, mendings.notices())


def _tree(found: dict[str, Any], place: str, mendings: Mendings) -> Tree:
    prefix = f"{place}." if place else ""
    events = whole(f"{prefix}n", found.pop("n", 0), 0, MAX_EVENTS)
    if "root" in found:
        mendings.leave_out(prefix, found, TREE_KEYS)
        return Tree(NodeReader(found["root"], f"{prefix}root", mendings).motifs(), events)
    return Tree(NodeReader(found, place, mendings).motifs(), events)
