"""The kinds of drum, and the voices, that a file's name or its folder's says that it holds."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from ..dsp.voices import VOICES
from .kinds import Kind, heard_kind
from .timbre import Timbre

FOLDERS_HEARD = 2  # as in Snares/Acoustic/01.wav; those above name the pack or its owner
KEPT_NAMES = 1024  # a library's files share their folders and, but for numbers, their names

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
            r"cow ?bell|conga|bongo|shaker|maraca|tambo|agogo|djembe|cajon|tabla|timbale|guiro"
            r"|cabasa|wood ?block|side ?stick|cross ?stick|\b(clav|clave|tamb)s?\b"
        ),
    },
    {"cymbal": r"cymbal|\bcyms?\b", "percussion": r"\b(perc|percussion|rim|rimshot|stick)s?\b"},
)

# What tells a voice from the others of its kind, and then what can stand in for it.
_HIGH, _LOW = r"\b(hi|high)(tom|conga)?\b", r"\b(lo|low|floor)(tom|conga)?\b"
_CLOSED = r"clos|tight|\b(cl|cls|ch|chh|hhc)\b"
_HAND_DRUMS = "conga|bongo|djembe|tabla"
_VOICE_WORDS = {
    "hat": (_CLOSED, None),
    "open_hat": (r"open|\b(op|opn|oh|ohh|hho)\b", None),
    "pedal_hat": (r"pedal|foot|\b(pd|ped|phh|hhp)\b", _CLOSED),
    "crash": ("crash", "splash|china"),
    "ride": (r"\bride", None),
    "high_tom": (_HIGH, "tom"),
    "mid_tom": (r"\b(mid|med|medium)(tom)?\b", "tom"),
    "low_tom": (_LOW, "tom"),
    "high_conga": (f"^(?!.*{_LOW}).*conga", _HAND_DRUMS),
    "low_conga": (f"^(?!.*{_HIGH}).*conga", _HAND_DRUMS),
    "cowbell": ("cow ?bell", r"agogo|\bbell"),
    "rim": (r"\brim|(side|cross) ?stick", r"\bsticks?\b"),
    "clave": (r"\bclave?s?\b", "wood ?block"),
    "shaker": ("shaker|maraca", r"cabasa|\btamb"),
}
_SIDE_STROKES = re.compile(
    r"soft|ghost|semi|half|choke|revers|snare.*rim|crash.*ride|ride.*(bell|cup)"
)
_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+")


def sample_kind(path: Path, timbre: Timbre) -> Kind:
    """By the name or the folder where they say, and by sound otherwise."""
    kinds = named_kinds(path)
    return kinds[0] if len(kinds) == 1 else heard_kind(timbre, among=kinds)


def named_kinds(path: Path) -> list[Kind]:
    """Those of the nearest name that says any. "Claps and Snares" says two."""
    return list(next(filter(None, map(_kinds_in, _names(path))), ()))


def named_voices(path: Path, kinds: Collection[Kind]) -> dict[str, bool]:
    """The voices of those kinds that the nearest name speaks of: True if it is that very one."""
    for distance, words in enumerate(_names(path)):
        if distance and " " in words and not _kinds_in(words):  # as in "Open Source Drums"
            continue
        if voices := {v: is_own for v, is_own in _voices_in(words) if VOICES[v].kind in kinds}:
            return voices
    return {}


def is_side_stroke(path: Path) -> bool:
    """Whether it is named as other than a drum's plain, full stroke."""
    return bool(_SIDE_STROKES.search(_words(path.stem)))


def _names(path: Path) -> Iterator[str]:
    """The file's, and then its folders'. Tom's files are not all toms, so a home is passed over."""
    yield _words(path.stem)
    folders = path.parts[-2::-1]
    for name, above in zip(folders[:FOLDERS_HEARD], [*folders[1:], ""], strict=False):
        if above.lower() not in ("home", "users"):
            yield _words(name)


@lru_cache(KEPT_NAMES)
def _words(name: str) -> str:
    return " ".join(_WORD.findall(name)).lower()


@lru_cache(KEPT_NAMES)
def _kinds_in(words: str) -> tuple[Kind, ...]:
    for table in _TABLES:
        if kinds := tuple(kind for kind, pattern in table.items() if re.search(pattern, words)):
            return kinds
    return ()


@lru_cache(KEPT_NAMES)
def _voices_in(words: str) -> tuple[tuple[str, bool], ...]:
    return tuple(
        (voice, bool(is_own))
        for voice, (own, akin) in _VOICE_WORDS.items()
        if (is_own := re.search(own, words)) or (akin and re.search(akin, words))
    )
