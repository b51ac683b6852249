"""The sample browser. Nothing is auditioned: a choice is swapped in, and the machine plays it."""

import asyncio
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from ...engine import threads
from ...engine.instrument import Command
from ...engine.kit.sample import Order
from ...engine.kit.shelf import Shelf
from ...engine.tree import SOUNDS, Symbol
from ..acts import ACTS
from ..base import BaseApp
from ..widgets.buttons import PlayButton
from ..widgets.fader import BiasFader, TempoFader
from .dialog import Dialog
from .picker import PATIENCE_S
from .sample_controls import CloseButton, FilterLine, FolderLine, LayerTabs, OrderLine, VoiceTabs
from .sample_folder import ask_for_folder
from .sample_list import SampleList
from .sample_notes import Portrait, SampleNotes

KEYS = "↑↓ choose · enter swaps it in · ←→ strip · backspace built-in"
PASSED = ("next_layer", "previous_layer", "undo", "redo")  # acts that work here too
REDRAW_S, POLL_S = 0.1, 0.005
RELIST_SHARE = 0.1  # of the time, at most, while results are arriving
PORTRAIT_COLUMNS, FULL_LINES, ROOMY_LINES = 124, 16, 32


class Browser(Dialog[None]):
    CSS_PATH = "../samples.tcss"
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[Any]] = [
        ("down,j", "move(1)"),
        ("up,k", "move(-1)"),
        ("pagedown", "page(1)"),
        ("pageup", "page(-1)"),
        ("end", "end(1)"),
        ("home", "end(-1)"),
        ("right,l,tab", "next_voice(1)"),
        ("left,h,shift+tab", "next_voice(-1)"),
        ("enter", "choose"),
        ("backspace", "built_in"),
        ("f", "folder"),
        ("s", "next_order"),
        ("x", "refused"),
        ("slash", "filter"),
    ]
    CLOSED_BY = ("browse", "quit")

    def __init__(self, shelf: Shelf, sound: Symbol, *, fills: bool) -> None:
        super().__init__()
        self.shelf, self.list, self._woken = shelf, SampleList(shelf, sound), asyncio.Event()
        self._filter, self._remarks = FilterLine(self.list), SampleNotes(self.list)
        self._remarks.is_filling, self._has_asked = fills, False
        self._sheet = self.instrument.editor.sheet

    def compose(self) -> ComposeResult:
        rows = self.list
        with self.box("Samples", KEYS) as box:
            box.can_focus = False
            yield from (LayerTabs(rows), VoiceTabs(rows), FolderLine(rows), OrderLine(rows))
            yield self._filter
            with Horizontal(id="shelf"):
                yield from (rows, Portrait(rows))
            yield self._remarks
            with Horizontal(id="transport"):
                for control in (PlayButton(), TempoFader(), BiasFader()):
                    control.can_focus = False
                    yield control
                yield CloseButton(rows)

    def on_mount(self) -> None:
        self.run_worker(self._follow_scan())

    def on_unmount(self) -> None:
        self.shelf.scan.cancel()

    def on_resize(self, event: events.Resize) -> None:
        columns, lines = event.size
        self.set_class(columns >= PORTRAIT_COLUMNS, "portrait")
        self.set_class(lines < FULL_LINES, "cramped")
        self.set_class(lines >= ROOMY_LINES, "airy")

    def redraw(self) -> None:
        if self._sheet is not self.instrument.editor.sheet:  # another layer, or a cued session
            self.action_voice(self.list.sound)
        self.set_class(len(self.instrument.settings.layers) > 1, "layered")
        super().redraw()

    async def take(self, key: events.Key, act: str | None) -> bool:
        if self._take_for_filter(key) or await super().take(key, act):
            return True
        if act == "fill_kit":
            self.action_fill()
        elif act in PASSED:
            self.app.send(ACTS[act].command)
            if self.instrument.heard_layer.strips[self.list.sound].voice != self.shelf.voice:
                self.action_voice(self.list.sound)
            self.redraw()
        return act in ("fill_kit", *PASSED)

    def _take_for_filter(self, key: events.Key) -> bool:
        line, text = self._filter, self.shelf.filter
        if key.key == "escape" and (line.is_typing or text):
            line.is_typing, text = False, ""
        elif line.is_typing and key.key == "backspace":
            text = text[:-1]
        elif line.is_typing and key.is_printable and key.character:
            text += key.character
        else:  # any other key ends the typing, and all but Enter then do as they always do
            was_typing, line.is_typing = line.is_typing, False
            return was_typing and key.key == "enter"
        self.shelf.filter = text
        self._begin_again(refused=self.list.shows_refused)
        return True

    def action_filter(self) -> None:
        self._filter.is_typing = True
        self.redraw()

    def action_fill(self) -> None:
        self._remarks.is_filling = True
        self._woken.set()
        if not (self.shelf.scan.folder or self.shelf.scan.is_finding):
            self.action_folder()

    async def action_move(self, rows: int) -> None:
        await self._listed()
        self.list.move(rows)
        self.redraw()

    async def action_page(self, way: int) -> None:
        await self.action_move(way * self.list.page)

    async def action_end(self, way: int) -> None:
        await self.action_move(way * sys.maxsize)

    async def action_point(self, row: int) -> None:
        await self.action_move(row - self.list.cursor)

    async def action_pick(self, row: int) -> None:
        await self.action_point(row)
        await self.action_choose()

    async def action_choose(self) -> None:
        await self._listed()
        if source := self.list.source:
            self._swap_in(source)

    def action_built_in(self) -> None:
        self._swap_in(self.shelf.voice)

    def action_next_voice(self, way: int) -> None:
        """Past a layer's last strip lies the next layer's first."""
        layers, sound = divmod(self.list.sound + way, len(SOUNDS))
        self.app.send(Command("focus_layer", layers))
        self.action_voice(sound)

    def action_layer(self, number: int) -> None:
        self.app.send(Command("focus_layer", number - self.instrument.editor.focus))
        self.redraw()

    def action_voice(self, sound: int) -> None:
        self._sheet, self.list.sound = self.instrument.editor.sheet, SOUNDS[sound]
        self.shelf.aim(self.instrument.heard_layer.strips[sound])
        self._begin_again()

    def action_next_order(self) -> None:
        orders = list(Order)
        self.action_order(orders[(orders.index(self.shelf.order) + 1) % len(orders)].value)

    def action_order(self, name: str) -> None:
        self.shelf.order = Order(name)
        self.action_voice(self.list.sound)

    def action_refused(self) -> None:
        self._begin_again(refused=not self.list.shows_refused)

    def action_folder(self) -> None:
        def scan(folder: Path) -> None:
            self.shelf.open(folder, self.instrument.deck.settings)
            self._remarks.is_filling = fills
            self._begin_again()

        fills, self._remarks.is_filling, self._has_asked = self._remarks.is_filling, False, True
        ask_for_folder(self.shelf.scan.folder, scan)

    def _swap_in(self, source: str) -> None:
        self.app.do("strip", (self.list.sound, self.shelf.swap(source)))
        self.redraw()

    def _begin_again(self, *, refused: bool = False) -> None:
        self.list.rewind(refused=refused)
        self._woken.set()
        self.redraw()

    async def _listed(self) -> None:
        """A key that outruns the sorting is meant for the rows that are coming."""
        ends_s = time.monotonic() + PATIENCE_S
        while self.shelf.ranking.wish != self.shelf.wish and time.monotonic() < ends_s:
            await asyncio.sleep(POLL_S)

    async def _fill(self, folder: Path) -> None:
        picking = threads.start("picking a kit", self.shelf.best_kit, self.instrument.settings)
        source = f'"{words}" in ' if (words := self.shelf.filter.strip()) else ""
        self.app.do("kit", (await asyncio.wrap_future(picking), f"{source}{folder.name or folder}"))
        self._remarks.is_filling = False

    async def _follow_scan(self) -> None:
        while True:
            self._woken.clear()
            began_s, scan = time.monotonic(), self.shelf.scan
            if not (scan.is_finding or scan.folder or self._has_asked):
                self.action_folder()
            if self._remarks.is_filling and scan.ended.is_set() and scan.folder:
                await self._fill(scan.folder)
            if self.shelf.is_stale:
                await asyncio.wrap_future(threads.start("sorting", self.shelf.relist))
            self.redraw()
            with suppress(TimeoutError):
                async with asyncio.timeout(REDRAW_S + (time.monotonic() - began_s) / RELIST_SHARE):
                    await self._woken.wait()


def _fingered(app: BaseApp) -> Symbol:
    """The sound under the finger or, on a rest, the last one before it."""
    motif = app.instrument.editor.tree.spell(app.instrument.editor.finger)
    return next((SOUNDS[symbol] for symbol in reversed(motif) if symbol in SOUNDS), Symbol.KICK)


def browse(app: BaseApp, *, fills: bool = False) -> None:
    instrument, sound = app.instrument, _fingered(app)
    shelf = Shelf(instrument.deck.settings, instrument.heard_layer.strips[sound])
    app.push_screen(Browser(shelf, sound, fills=fills))


def fill(app: BaseApp) -> None:
    browse(app, fills=True)
