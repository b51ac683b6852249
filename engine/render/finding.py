"""What came of analysing one input, and how programs read it."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ... import printable
from ...analysis.report import HEARD_FIGURES, VET_FIGURES, LoudnessReport, Report

FORMULA_STARTS = ("=", "+", "-", "@")
LOUDNESS_FIGURES = tuple(field.name for field in fields(LoudnessReport))


@dataclass(frozen=True)
class Finding:
    """A report, or else the error that kept the input from being read."""

    path: str
    report: Report | None = None
    error: str = ""
    voice: str = ""
    """Which of a score's voices this is, on the standard phrase."""
    stray: tuple[str, float] | None = None
    """The place and value that put a score out of its domain."""
    likeness: float | None = None
    notices: tuple[str, ...] = ()
    """What a score's reader had to mend or leave out."""

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"path": self.path}
        if not self.report:
            return found | {"error": self.error}
        if self.voice:
            found["voice"] = self.voice
        if self.likeness is not None:
            found["score"] = self.likeness
        if self.stray:
            found["place"], found["value"] = self.stray
        return found | self.report.as_json()


def json_text(findings: Sequence[Finding]) -> str:
    """A list with an object a line, in ASCII. A name's stray byte is a surrogate (PEP 383)."""
    return "[" + ",\n ".join(json.dumps(finding.as_json()) for finding in findings) + "]\n"


def csv_text(findings: Sequence[Finding]) -> str:
    """A row a finding. Each stimulus has its own descriptor columns, since they never compare."""
    rows = [_flat(finding.as_json()) for finding in findings]
    present = dict.fromkeys(name for row in rows for name in row)
    extras = [name for name in ("voice", "score", "place", "value") if name in present]
    verdict = ["quarantine", "detail", "error"]
    fixed = ["path", *extras, *verdict, *HEARD_FIGURES, *VET_FIGURES, *LOUDNESS_FIGURES]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(fixed) | present), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _flat(found: dict[str, Any]) -> dict[str, Any]:
    groups = [found.pop(name, None) or {} for name in ("vet", "loudness", "descriptors")]
    if not found["path"].isprintable():  # CSV has no escapes, and a URL still names the file
        found["path"] = Path(found["path"]).absolute().as_uri()
    cells = {name: _inert(value) for name, value in found.items()}
    return cells | {name: value for group in groups for name, value in group.items()}


def _inert(value: object) -> object:
    """Only a relative path can begin like a formula, and `./` leaves it the same path."""
    if not isinstance(value, str):
        return value
    return "./" * value.lstrip().startswith(FORMULA_STARTS) + printable(value)
