"""Findings for people: a few side by side with every axis, or many at a line each."""

import os
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from .. import printable
from ..analysis.kinds import heard_kind
from ..analysis.report import Descriptors, Report
from ..analysis.timbre import LISTENED_S
from ..analysis.words import MIDDLE, NO_EVIDENCE, Bar, bars, character, is_one_shot, traits
from ..engine.render.finding import Finding
from ..engine.words import bar_text, ending

STIMULI = {"f1": "the file", "w1": "eight bars", "p2": "the phrase"}
MIXED = "Columns that were measured on different signals do not compare."
GAP = 2
LABEL_COLUMNS = max(map(len, Descriptors._fields))
WORD_COLUMNS = len("bass-heavy")
SHORTEST_BAR, LONGEST_BAR, LIST_BAR = 6, 32, 8
FACTS = "  {:<10}{:>8}{:>8}{:>7}  {}"  # of a line in a list
MOST_TABLES = 2  # more inputs than fill these are listed


def print_findings(findings: Sequence[Finding]) -> None:
    """Print findings that have reports, fitted to the terminal."""
    if not findings:
        return
    console = Console(highlight=False, markup=False, emoji=False)
    room = console.width - LABEL_COLUMNS
    abreast = max(1, room // (GAP + SHORTEST_BAR + 1 + WORD_COLUMNS))
    names = _names(findings)
    reports = [finding.report for finding in findings if finding.report]
    if findings[0].likeness is not None or len(findings) > MOST_TABLES * abreast:
        for line in _listing(findings, names, console.width):
            console.print(line, no_wrap=True, overflow="ellipsis")
        return
    tables = -(-len(findings) // abreast)
    abreast = -(-len(findings) // tables)
    for first in range(0, len(findings), abreast):
        group = slice(first, first + abreast)
        console.line(bool(first))
        table = _side_by_side(names[group], reports[group], room // abreast - GAP)
        for segments in console.render_lines(table):
            line = Text.assemble(*((text, style or "") for text, style, _ in segments))
            line.rstrip()
            console.print(line)
    if len({report.tag for report in reports}) > 1:
        console.print(Text(f"\n{MIXED}", "dim"))


def _names(findings: Sequence[Finding]) -> list[str]:
    """Each input's name, without the folder that all of them share."""
    shared = os.path.commonprefix([f.path for f in findings]).rfind(os.sep) + 1  # noqa: RUF071
    return [
        printable(f"{f.path[shared:]} {f.voice}" if f.voice else f.path[shared:]) for f in findings
    ]


def _side_by_side(names: list[str], reports: list[Report], columns: int) -> Table:
    columns = max(1, min(columns, LONGEST_BAR + 1 + WORD_COLUMNS))
    table = Table.grid(Column(style="dim", width=LABEL_COLUMNS), padding=(0, GAP, 0, 0))
    for _ in reports:
        table.add_column(width=columns, overflow="fold")
    table.add_row("", *(Text(name, "bold") for name in names))
    for number, section in enumerate((_heard, _facts, _descriptors)):
        rows = [dict(section(report, columns)) for report in reports]
        if number and any(rows) and table.row_count > 1:
            table.add_row()
        for label in dict.fromkeys(label for row in sorted(rows, key=len)[::-1] for label in row):
            table.add_row(label, *(row.get(label, "") for row in rows))
    return table


def _heard(report: Report, columns: int) -> Iterator[tuple[str, Text]]:
    if report.timbre:
        yield from zip(("kind", "pitch", "length"), map(Text, _drum(report)), strict=True)
        yield "character", Text(character(report))
        for bar in _traits(report):
            yield bar.axis.label, _axis(bar, bar.word, columns)


def _traits(report: Report) -> list[Bar]:
    """A beat has no punch to show: its first 30 ms are never much of it."""
    assert report.timbre
    return [bar for bar in traits(report.timbre) if bar.name != "punch" or is_one_shot(report)]


def _drum(report: Report) -> tuple[str, str, str]:
    """Its kind, pitch and length."""
    assert report.timbre
    pitch_hz, is_longer = report.timbre.pitch_hz, report.length_s == LISTENED_S
    length = f"{LISTENED_S:g}+ s" if is_longer else f"{report.length_s:.2f} s"
    return heard_kind(report.timbre), f"{pitch_hz:.0f} Hz" if pitch_hz else "none", length


def _facts(report: Report, _columns: int) -> Iterator[tuple[str, Text]]:
    yield "measured on", Text(f"{STIMULI[report.tag]} :{report.tag}")
    if report.quarantine:
        yield "vet", Text(f"quarantined: {character(report)}", "red")
    else:
        yield "vet", Text("passes", "green")
    if report.detail:
        yield "note", Text(printable(report.detail))
    if report.descriptors and report.loudness:
        loudness = report.loudness
        yield "loudness", Text(f"{_lufs(report)} LUFS")
        yield "true peak", Text(f"{report.true_peak_dbtp:+.1f} dBTP")
        held = f"{loudness.peak_reduction_db:.1f} dB" if loudness.peak_reduction_db else "none"
        yield "mono gain", Text(f"{loudness.gain_db:+.1f} dB")
        yield "pull-down", Text(held)


def _descriptors(report: Report, columns: int) -> Iterator[tuple[str, Text]]:
    """As figures. Their words would call a dithered tone noisy."""
    for bar in bars(report):
        yield bar.name, _axis(bar, f"{bar.value:6.3f}", columns)


def _axis(bar: Bar, caption: str, columns: int) -> Text:
    if bar.position is None:
        return Text(NO_EVIDENCE, "dim")
    track = _bar(bar.position, max(1, columns - 1 - WORD_COLUMNS))
    return Text.assemble(track, (f" {caption}", "dim" if caption == MIDDLE else ""), no_wrap=True)


def _bar(position: float, columns: int) -> Text:
    filled = bar_text(position, columns)
    return Text.assemble((filled, "yellow"), ("·" * (columns - len(filled)), "dim"))


def _lufs(report: Report) -> str:
    lufs = report.loudness and report.loudness.integrated_lufs
    return "under -70" if lufs is None else f"{lufs:.1f}"


def _listing(findings: Sequence[Finding], names: list[str], width: int) -> Iterator[Text]:
    is_ranked = findings[0].likeness is not None
    facts = [_listed(f.report) if f.report and f.report.timbre else "" for f in findings]
    headings = FACTS.format("kind", "pitch", "length", "LUFS", "character")
    facts_columns = max(len(headings), *map(len, facts))
    room = width - 8 * is_ranked - facts_columns
    name_columns = max(4, min(max(map(cell_len, names)), max(room * 3 // 5, room - 20, 16)))
    shown = ["bright", "noisy", "bass", "punch"][: max(0, room - name_columns) // (LIST_BAR + GAP)]
    heading = f"{'name':<{name_columns}}{headings:<{facts_columns}}"
    heading += "".join(f"  {label:<{LIST_BAR}}" for label in shown)
    yield Text(" score  " * is_ranked + heading.rstrip(), "dim")
    for finding, name, fact in zip(findings, names, facts, strict=True):
        line = Text(f"{finding.likeness:6.2f}  " if is_ranked else "")
        line.append(set_cell_size(ending(name, name_columns), name_columns))
        if (report := finding.report) and report.timbre:
            line.append(fact.ljust(facts_columns) if shown else fact)
            for bar in _traits(report)[: len(shown)]:
                line.append(" " * GAP).append(_bar(bar.position or 0, LIST_BAR))
        elif report:
            line.append(f"  {character(report)}: {printable(report.detail)}", "red")
        yield line


def _listed(report: Report) -> str:
    return FACTS.format(*_drum(report), _lufs(report), character(report))
