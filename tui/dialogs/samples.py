"""The sample browser. Nothing is auditioned: a choice is swapped in, and the machine plays it."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from ...engine import threads
from ...engine.instrument.commands import strip_command
from ...engine.kit.sample import Order
from ...engine.kit.shelf import Shelf
from ...engine.tree import SOUNDS, Symbol
from ..base import BaseApp
from ..widgets.buttons import PlayButton
from ..widgets.fader import BiasFader, TempoFader
from .dialog import Dialog
from .sample_controls import CloseButton, FolderLine, OrderLine, VoiceTabs
from .sample_folder import ask_for_folder
from .sample_list import SampleList
from .sample_notes import Portrait, Remarks

KEYS = "↑↓ choose · enter swaps it in · ←→ voice · backspace built-in"
REDRAW_S = 0.1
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
    ]
    CLOSED_BY = ("browse", "quit")

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.shelf, self.list, self._woken = shelf, SampleList(shelf), asyncio.Event()

    def compose(self) -> ComposeResult:
        rows = self.list
        with self.box("Samples", KEYS) as box:
            box.can_focus = False
            yield from (VoiceTabs(rows), FolderLine(rows), OrderLine(rows))
            with Horizontal(id="shelf"):
                yield from (rows, Portrait(rows))
            yield Remarks(rows)
            with Horizontal(id="transport"):
                for control in (PlayButton(), TempoFader(), BiasFader()):
                    control.can_focus = False
                    yield control
                yield CloseButton(rows)

    def on_mount(self) -> None:
        self.run_worker(self._follow_scan())
        if not self.shelf.scan.folder:
            self.action_folder()

    def on_unmount(self) -> None:
        self.shelf.scan.cancel()

    def on_resize(self, event: events.Resize) -> None:
        columns, lines = event.size
        self.set_class(columns >= PORTRAIT_COLUMNS, "portrait")
        self.set_class(lines < FULL_LINES, "cramped")
        self.set_class(lines >= ROOMY_LINES, "airy")

    def action_move(self, rows: int) -> None:
        self.list.move(rows)
        self.redraw()

    def action_page(self, way: int) -> None:
        self.action_move(way * self.list.page)

    def action_end(self, way: int) -> None:
        self.action_move(way * (len(self.list.rows) + 1))

    def action_point(self, row: int) -> None:
        self.action_move(row - self.list.cursor)

    def action_pick(self, row: int) -> None:
        self.action_point(row)
        self.action_choose()

    def action_choose(self) -> None:
        if self.list.is_on_built_in:
            self._swap_in(None)
        elif (sample := self.list.sample) and sample.is_vetted:
            self._swap_in(sample.path)

    def action_built_in(self) -> None:
        self._swap_in(None)

    def action_next_voice(self, way: int) -> None:
        self.action_voice((self.shelf.sound + way) % len(SOUNDS))

    def action_voice(self, sound: int) -> None:
        self.shelf.aim(self.instrument.editor.layer, SOUNDS[sound])
        self._begin_again()

    def action_next_order(self) -> None:
        orders = list(Order)
        self.action_order(orders[(orders.index(self.shelf.order) + 1) % len(orders)].value)

    def action_order(self, name: str) -> None:
        self.shelf.order = Order(name)
        self.action_voice(self.shelf.sound)

    def action_refused(self) -> None:
        self._begin_again(refused=not self.list.shows_refused)

    def action_folder(self) -> None:
        def scan(folder: Path) -> None:
            self.shelf.open(folder, self.instrument.editor.layer)
            self._begin_again()

        ask_for_folder(self.shelf.scan.folder, scan)

    def _swap_in(self, path: Path | None) -> None:
        self.app.do(strip_command("sample", self.shelf.sound), path)
        self.redraw()

    def _begin_again(self, *, refused: bool = False) -> None:
        self.list.rewind(refused=refused)
        self._woken.set()
        self.redraw()

    async def _follow_scan(self) -> None:
        while True:
            self._woken.clear()
            began_s = time.monotonic()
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


def browse(app: BaseApp) -> None:
    app.push_screen(Browser(Shelf(app.instrument.editor.layer, _fingered(app))))
