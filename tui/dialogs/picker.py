"""A line to type in, over a list that answers to it. Every choice is made in one of these."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from rich.cells import cell_len, set_cell_size
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList

from ... import printable
from ...engine import threads
from ..base import Component
from ..widgets.canvas import clipped
from .dialog import Dialog

LABEL_COLUMNS = 34
QUICK_S, PATIENCE_S = 0.02, 1.0  # how long typing waits for the list, and how long choosing does
KEYS = "↑↓ choose · enter · esc"


@dataclass(frozen=True)
class Choice:
    label: str
    detail: str = ""
    run: Callable[[], object] | None = None  # without it, choosing only completes
    completion: str = ""  # what Tab types; the label, if nothing


def matching(choices: list[Choice], text: str) -> list[Choice]:
    """Those with every word of `text`: first the labels that are it, begin with it, or say it."""
    text = text.casefold().strip()
    found = [
        choice
        for choice in choices
        if all(word in f"{choice.label} {choice.detail}".casefold() for word in text.split())
    ]

    def rank(choice: Choice) -> tuple[bool, ...]:
        label = choice.label.casefold()
        return label != text, not label.startswith(text), f" {text}" not in f" {label}"

    return sorted(found, key=rank)


class Options(OptionList, Component, can_focus=False):
    async def _on_click(self, event: events.Click) -> None:
        """The row under the mouse may have gone since it was drawn."""
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()


class Picker(Dialog[Choice]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[Any]] = [
        Binding("down", "move(1)", priority=True),
        Binding("up", "move(-1)", priority=True),
        Binding("pagedown", "move(1, True)", priority=True),
        Binding("pageup", "move(-1, True)", priority=True),
        Binding("enter", "choose", priority=True),
        Binding("tab", "complete", priority=True),
    ]

    def __init__(
        self,
        title: str,
        offer: Callable[[str], list[Choice]],
        prompt: str = "Type to narrow the list",
        keys: str = KEYS,
        text: str = "",
    ) -> None:
        """`offer` gives the choices for what has been typed. It runs in another thread."""
        super().__init__()
        self._title, self._offer, self._keys = title, offer, keys
        self._input = Input(text if text.isprintable() else "", prompt, select_on_focus=False)
        self._input.cursor_blink = False
        self._list = Options()
        self._choices: list[Choice] = []
        self._asked = self._listed = text
        self._listing: Future[list[Choice]] | None = None

    def open(self) -> None:
        self.app.push_screen(self, lambda chosen: chosen.run() if chosen and chosen.run else None)

    def compose(self) -> ComposeResult:
        with self.box(self._title, self._keys) as box:
            box.can_focus = False
            yield from (self._input, self._list)

    def on_mount(self) -> None:
        self._input.select_all()  # so that typing replaces a suggestion
        self.relist()

    async def choice(self) -> Choice | None:
        self.on_input_changed()  # its message may still be on its way
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_S):
                while self._listing:
                    await asyncio.sleep(QUICK_S)
                    self._show()  # the app takes no message while a key waits here
        row = self._list.highlighted
        return None if self._listing or row is None else self._choices[row]

    def relist(self) -> None:
        was_idle, self._asked = not self._listing, self._input.value
        self._listing = listing = threads.start("the list", self._offer, self._asked)
        wait([listing], QUICK_S * was_idle)
        self._show()
        listing.add_done_callback(lambda _, app=self.app: app.soon(self._show))  # type: ignore[misc]

    def _show(self) -> None:
        if not (self._listing and self._listing.done()):
            return
        listing, self._listing = self._listing, None
        if listing.exception():
            self.close()
            return
        stays = self._listed == self._asked and self._list.highlighted
        self._listed, self._choices = self._asked, listing.result()
        longest = max((cell_len(printable(c.label)) for c in self._choices), default=0)
        self._list.set_options(_prompt(c, min(longest + 2, LABEL_COLUMNS)) for c in self._choices)
        self._list.highlighted = (stays or 0) if self._choices else None

    def on_input_changed(self) -> None:
        if self._asked != self._input.value:
            self.relist()

    async def on_option_list_option_selected(self) -> None:
        await self.action_choose()

    async def action_choose(self) -> None:
        if (choice := await self.choice()) and choice.run:
            self.close(choice)
        elif choice:
            await self.action_complete()

    async def action_move(self, way: int, by_page: bool = False) -> None:
        if await self.choice():
            row = (self._list.highlighted or 0) + way * max(by_page * self._list.size.height, 1)
            self._list.highlighted = row if by_page else row % len(self._choices)  # it clamps

    async def action_complete(self) -> None:
        # The text field would send the control characters of a file's name to the terminal.
        if (choice := await self.choice()) and (
            text := choice.completion or choice.label
        ).isprintable():
            self._input.value = text
            self._input.cursor_position = len(text)


def _prompt(choice: Choice, label_columns: int) -> Content:
    label = printable(choice.label)
    if choice.detail:
        label = set_cell_size(clipped(label, label_columns - 1), label_columns)
    return Content.assemble(" ", label, (printable(choice.detail), "dim"))
