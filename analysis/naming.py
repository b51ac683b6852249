"""The kinds of drum that a file's name, or its folder's, says that it holds."""

import re
from pathlib import Path

from .kinds import Kind, heard_kind
from .timbre import Timbre

FOLDERS_HEARD = 2  # as in Snares/Acoustic/01.wav; those above name the pack or its owner

# A long word counts inside another, as in "jsnare". A short one must stand alone, or "tom" would be
# found in "stomp". A later table is only asked when the earlier ones say nothing.
_TABLES: tuple[dict[Kind, str], ...] = (
    {"other": r"\b(loop|fill)s?\b"},
    {
        "kick": r"kick|bass ?drum|drum bass|\b(bd|kik|kck)s?\b",
        "snare": r"snare|\b(sd|sn|snr)s?\b",
        "clap": r"clap|\b(cp|clp|(finger)?snap)s?\b",
        "tom": r"\b(floor|rack|hi|high|mid|lo|low|tom)?toms?\b",
        "hat": r"hihat|\b(open|closed?)?hats?\b|\b[cop]?hh|\b[co]h\b|cymbal (closed|open|pedal)",
        "cymbal": r"crash|splash|china|\brides?\b",
        "percussion": (
            r"cowbell|conga|bongo|shaker|maraca|tambo|agogo|djembe|cajon|tabla|timbale|guiro|cabasa"
            r"|wood ?block|side ?stick|cross ?stick|\b(clav|clave|tamb)s?\b"
        ),
    },
    {"cymbal": r"cymbal|\bcyms?\b", "percussion": r"\b(perc|percussion|rim|rimshot|stick)s?\b"},
)
_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+")


def sample_kind(path: Path, timbre: Timbre) -> Kind:
    """By the name or the folder where they say, and by sound otherwise."""
    return heard_kind(timbre, among=named_kinds(path))


def named_kinds(path: Path) -> list[Kind]:
    """Those of the nearest name that says any. "Claps and Snares" says two."""
    folders = [folder for folder in path.parents[:FOLDERS_HEARD] if not _is_home(folder)]
    for name in (path.stem, *(folder.name for folder in folders)):
        words = " ".join(_WORD.findall(name)).lower()
        for table in _TABLES:
            if kinds := [kind for kind, pattern in table.items() if re.search(pattern, words)]:
                return kinds
    return []


def _is_home(folder: Path) -> bool:
    """Tom's files are not all toms."""
    return folder.parent.name.lower() in ("home", "users")
