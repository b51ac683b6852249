"""Findings for people: a few side by side with every axis, or many at a line each."""

import os
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from .. import printable
from ..analysis.report import Report
from ..analysis.words import AXES, MIDDLE, Bar, bars, brightness, character, noisiness
from ..engine.render.finding import Finding
from ..engine.words import bar_text

STIMULI = {"f1": "the file", "w1": "eight bars", "p2": "the phrase"}
MIXED = "Columns that were measured on different signals do not compare."
GAP = 2
LABEL_COLUMNS = max(len(axis.label) for axis in AXES.values())
WORD_COLUMNS = max(len(word) for axis in AXES.values() for word in (axis.low, axis.high))
VALUE_COLUMNS = 8
SHORTEST_BAR, LONGEST_BAR, LIST_BAR = 6, 32, 8
MOST_TABLES = 2  # more inputs than fill these are listed


def print_findings(findings: Sequence[Finding]) -> None:
    """Print findings that have reports, fitted to the terminal."""
    if not findings:
        return
    console = Console(highlight=False)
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
    columns = max(1, min(columns, LONGEST_BAR + 1 + WORD_COLUMNS + VALUE_COLUMNS))
    table = Table.grid(Column(style="dim", width=LABEL_COLUMNS), padding=(0, GAP, 0, 0))
    for _ in reports:
        table.add_column(width=columns, overflow="fold")
    table.add_row("", *(Text(name, "bold") for name in names))
    facts = [dict(_facts(report)) for report in reports]
    for label in dict.fromkeys(label for found in sorted(facts, key=len)[::-1] for label in found):
        table.add_row(label, *(found.get(label, "") for found in facts))
    drawn = [{bar.name: _axis(bar, columns) for bar in bars(report)} for report in reports]
    if any(drawn):
        table.add_row()
        for name, axis in AXES.items():
            table.add_row(axis.label, *(found.get(name, "") for found in drawn))
    return table


def _facts(report: Report) -> Iterator[tuple[str, Text]]:
    yield "measured on", Text(f"{STIMULI[report.tag]} :{report.tag}")
    if report.quarantine:
        yield "vet", Text(f"quarantined: {character(report)}", "red")
    else:
        yield "vet", Text("passes", "green")
    if report.detail:
        yield "note", Text(printable(report.detail))
    if report.descriptors and report.loudness:
        loudness = report.loudness
        yield "character", Text(character(report))
        yield "loudness", Text(f"{_lufs(report)} LUFS")
        held = f"{loudness.peak_reduction_db:.1f} dB" if loudness.peak_reduction_db else "none"
        yield "mono gain", Text(f"{loudness.gain_db:+.1f} dB")
        yield "pull-down", Text(held)


def _axis(bar: Bar, columns: int) -> Text:
    if bar.position is None:
        return Text(bar.word, "dim")
    has_value = columns >= 2 * SHORTEST_BAR + 1 + WORD_COLUMNS + VALUE_COLUMNS
    length = max(1, columns - 1 - WORD_COLUMNS - VALUE_COLUMNS * has_value)
    word = (f" {bar.word:<{WORD_COLUMNS}}", "dim" if bar.word == MIDDLE else "")
    value = (f"{bar.value:{VALUE_COLUMNS}.3f}" * has_value, "dim")
    return Text.assemble(_bar(bar.position, length), word, value, no_wrap=True)


def _bar(position: float, columns: int) -> Text:
    filled = bar_text(position, columns)
    return Text.assemble((filled, "yellow"), ("·" * (columns - len(filled)), "dim"))


def _lufs(report: Report) -> str:
    lufs = report.loudness and report.loudness.integrated_lufs
    return "under -70" if lufs is None else f"{lufs:.1f}"


def _listing(findings: Sequence[Finding], names: list[str], width: int) -> Iterator[Text]:
    is_ranked = findings[0].likeness is not None
    words = [character(f.report) if f.report and f.report.descriptors else "" for f in findings]
    words_columns = max(len("character"), *map(len, words))
    room = width - 8 * is_ranked - 7 - GAP - words_columns
    name_columns = max(4, min(max(map(cell_len, names)), max(room * 3 // 5, room - 20, 16)))
    shown = ["bright", "noisy", "bass", "punch"][: max(0, room - name_columns) // (LIST_BAR + GAP)]
    heading = f"{'name':<{name_columns}}{'LUFS':>7}  {'character':<{words_columns}}"
    heading += "".join(f"  {label:<{LIST_BAR}}" for label in shown)
    yield Text(" score  " * is_ranked + heading.rstrip(), "dim")
    for finding, name, word in zip(findings, names, words, strict=True):
        line = Text(f"{finding.likeness:6.2f}  " if is_ranked else "")
        line.append(_ending(name, name_columns))
        if (report := finding.report) and (found := report.descriptors):
            line.append(f"{_lufs(report):>7}  {word:<{words_columns}}")
            bass, punch = found.bass_fraction, AXES["crest"].position(found.crest)
            for position in (brightness(found), noisiness(found), bass, punch)[: len(shown)]:
                line.append(" " * GAP).append(_bar(position, LIST_BAR))
        elif report:
            line.append(f"  {character(report)}: {printable(report.detail)}", "red")
        yield line


def _ending(name: str, columns: int) -> str:
    """Exactly `columns` wide. It is the end of a path that tells it from its neighbours."""
    if cell_len(name) > columns:
        name = name[-columns:]
        while cell_len(name) >= columns:
            name = name[1:]
        name = f"…{name}"
    return name + " " * (columns - cell_len(name))
