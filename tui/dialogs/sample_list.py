"""The browser's rows. Only those in sight are ever looked at."""

from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from textual import events

from ... import printable
from ...analysis.timbre import LISTENED_S
from ...dsp.voices import VOICES
from ...engine.kit.sample import Order, Sample
from ...engine.kit.shelf import Shelf, source_of
from ...engine.tree import Symbol
from ...engine.words import ending
from ..inks import FAINT, SOFT, Inks
from ..widgets.canvas import Canvas, Line, bar, clipped

BUILT_IN = -1  # its row, which never scrolls
HEAD_LINES = 2
WHEEL_ROWS = 3
CHOSEN = "✓"
HALF_ALIKE = 1.4  # the distance at which the bar of likeness is half full
HEADINGS = {
    Order.LIKENESS: "alike",
    Order.BRIGHTNESS: "bright",
    Order.NOISINESS: "noisy",
    Order.LENGTH: "length",
}
LEAST_NAME_COLUMNS, FOLDER_COLUMNS, WORDS_COLUMNS, BAR_COLUMNS = 22, 15, 23, 6


class Layout(NamedTuple):
    """The width of each column, and the measures that have room."""

    name: int
    folder: int
    words: int
    orders: list[Order]


def length(sample: Sample) -> str:
    length_s = sample.report.length_s
    return f"{length_s:.1f}+ s" if length_s >= LISTENED_S else f"{length_s:.2f} s"


def cell(text: str, columns: int) -> str:
    return set_cell_size(clipped(text, max(columns - 1, 1)), max(columns, 0))


def name_cell(name: str, columns: int) -> str:
    """A long name loses its middle, since those of one pack differ at their ends."""
    room = columns - 1
    if cell_len(name) > room > 4:
        end = ending(name, room * 3 // 5 + 1).removeprefix("…")
        name = clipped(name, room - cell_len(end)) + end
    return cell(name, columns)


class SampleList(Canvas):
    def __init__(self, shelf: Shelf, sound: Symbol) -> None:
        super().__init__()
        self.shelf, self.sound = shelf, sound
        self.rows: list[Sample] = []
        self.rewind(refused=False)

    def rewind(self, *, refused: bool) -> None:
        self.shows_refused, self.cursor, self._top = refused, 0, 0
        self._has_moved = False
        self._follow()

    @property
    def page(self) -> int:
        return max(self.lines - HEAD_LINES + self.shows_refused, 1)

    @property
    def is_on_built_in(self) -> bool:
        return not self.shows_refused and (self.cursor == BUILT_IN or not self.rows)

    @property
    def sample(self) -> Sample | None:
        """The one under the cursor."""
        if self.is_on_built_in:
            return self.shelf.known(self.shelf.voice)
        return self.rows[self.cursor] if self.rows else None

    @property
    def source(self) -> str | None:
        """What Enter would swap in."""
        self._follow()
        if self.is_on_built_in:
            return self.shelf.voice
        return sample.source if (sample := self.sample) and sample.is_vetted else None

    @property
    def chosen(self) -> str:
        """What the strip plays."""
        return source_of(self.instrument.heard_layer.strips[self.sound])

    def move(self, rows: int) -> None:
        self._follow()
        first = 0 if self.shows_refused or not self.rows else BUILT_IN
        self.cursor = max(min(self.cursor + rows, len(self.rows) - 1), first)
        self._has_moved = bool(self.rows)

    def draw(self, ink: Inks) -> list[Line]:
        self._follow()
        top = max(min(self._top, self.cursor, len(self.rows) - self.page), 0)
        self._top = top = max(top, self.cursor - self.page + 1)
        paint = self._refusal if self.shows_refused else self._offer
        shown = enumerate(self.rows[top : top + self.page], top)
        lines = [[*paint(ink, s, row == self.cursor), *self._thumb(ink, row)] for row, s in shown]
        if self.shows_refused:
            heading = "   " + cell("left out, never played", self.columns // 3) + "why"
            return [[ink(heading, strength=SOFT)], *lines]
        own = self._offer(ink, self.shelf.known(self.shelf.voice), self.is_on_built_in)
        return [self._headings(ink), own, *lines]

    def _follow(self) -> None:
        """Take up new rows. A cursor that has been moved keeps its sample, on its line."""
        ranking = self.shelf.ranking
        rows = ranking.refused if self.shows_refused else ranking.vetted
        if rows is not self.rows and self.cursor != BUILT_IN:
            held = self.rows[self.cursor] if self._has_moved and self.rows else None
            row = next((k for k, sample in enumerate(rows) if sample is held), 0) if held else 0
            self._top, self.cursor = self._top + row - self.cursor, row
        self.rows = rows

    def _layout(self) -> Layout:
        order, folder = self.shelf.order, FOLDER_COLUMNS * self.shelf.ranking.has_folders
        one = [order if order in HEADINGS else Order.LIKENESS]
        for layout in (
            Layout(0, folder, WORDS_COLUMNS, [*HEADINGS]),
            Layout(0, folder, WORDS_COLUMNS, [*dict.fromkeys([*one, Order.LENGTH])]),
            Layout(0, 0, WORDS_COLUMNS, one),
            Layout(0, 0, 0, one),
            Layout(0, 0, 0, []),
        ):
            bars = (BAR_COLUMNS + 1) * len(layout.orders)
            if (
                name := self.columns - 4 - layout.folder - layout.words - bars
            ) >= LEAST_NAME_COLUMNS:
                break
        spare = max(name - LEAST_NAME_COLUMNS, 0) // 3 * bool(layout.folder)
        return layout._replace(name=name - spare, folder=layout.folder + spare)

    def _headings(self, ink: Inks) -> Line:
        name, folder, words, orders = self._layout()
        headings = [
            ("   " + cell("sample", name), Order.NAME),
            (cell("folder", folder) + cell("character", words), None),
            *((cell(HEADINGS[order], BAR_COLUMNS + 1), order) for order in orders),
        ]
        return [
            ink(text, "finger") if order is self.shelf.order else ink(text, strength=SOFT)
            for text, order in headings
        ]

    def _offer(self, ink: Inks, sample: Sample | None, is_pointed: bool) -> Line:
        (name, folder, words, orders), on = self._layout(), "focus" if is_pointed else None
        source, path = (sample.source, sample.path) if sample else (self.shelf.voice, None)
        is_chosen, faint = source == self.chosen, 1 if on else SOFT
        label = printable(path.stem) if path else f"built-in {VOICES[source].label}"
        line = [
            ink(f" {CHOSEN if is_chosen else ' '} ", "good", on=on, bold=True),
            ink(name_cell(label, name), "good" if is_chosen else "text", on=on, bold=is_chosen),
            ink(
                name_cell(printable(path.parent.name) if path else "", folder), "text", faint, on=on
            ),
        ]
        if not sample:
            return [*line, ink(" " * (self.columns - 4 - name - folder), on=on)]
        line.append(ink(cell(sample.character, words), strength=faint, on=on))
        for order in orders:
            strength = 1 if order is self.shelf.order else SOFT
            if order is Order.LENGTH:
                line.append(ink(length(sample).ljust(BAR_COLUMNS), strength=strength, on=on))
            elif (share := self._share(sample, order)) is None:
                line.append(ink(" " * BAR_COLUMNS, on=on))
            else:
                hue = self.shelf.voice
                line += bar(ink, share, BAR_COLUMNS, hue, "─", strength=strength, on=on)
            line.append(ink(" ", on=on))
        return line

    def _share(self, sample: Sample, order: Order) -> float | None:
        if order is not Order.LIKENESS:
            return sample.brightness if order is Order.BRIGHTNESS else sample.noisiness
        ranking = self.shelf.ranking
        score = 0.0 if sample == ranking.like else ranking.scores.get(sample.source)
        return None if score is None else 1 / (1 + (score / HALF_ALIKE) ** 2)

    def _refusal(self, ink: Inks, sample: Sample, is_pointed: bool) -> Line:
        on, third = "focus" if is_pointed else None, self.columns // 3
        word, detail = sample.character, sample.report.detail
        why = cell(f"{word}: {detail}", self.columns - third - 4)
        return [
            ink(f"   {name_cell(sample.name, third)}", on=on),
            ink(why[: len(word)], "alarm", on=on),
            ink(why[len(word) :], strength=SOFT, on=on),
        ]

    def _thumb(self, ink: Inks, row: int) -> Line:
        """One cell of the scroll bar."""
        total, page = len(self.rows), self.page
        size = max(page * page // total, 1)
        start = round(self._top * (page - size) / max(total - page, 1))
        is_thumb = total > page and start <= row - self._top < start + size
        return [ink("▐" if is_thumb else " ", strength=FAINT)]

    async def on_click(self, event: events.Click) -> None:
        line = event.y - HEAD_LINES + self.shows_refused
        if line == BUILT_IN and not self.shows_refused:
            await self.screen.run_action(f"pick({BUILT_IN})")
        elif line >= 0 and event.x == self.columns - 1:
            row = line * (len(self.rows) - 1) // max(self.page - 1, 1)
            await self.screen.run_action(f"point({row})")
        elif line >= 0 and self._top + line < len(self.rows):
            await self.screen.run_action(f"pick({self._top + line})")

    async def on_mouse_scroll_down(self) -> None:
        await self._scroll(WHEEL_ROWS)

    async def on_mouse_scroll_up(self) -> None:
        await self._scroll(-WHEEL_ROWS)

    async def _scroll(self, rows: int) -> None:
        self._top += rows
        await self.screen.run_action(f"move({rows})")
