"""A titled box over the surface, which Escape closes."""

import asyncio
from collections.abc import Callable
from typing import Any, ClassVar, Self, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from ... import printable
from ..base import Component
from ..widgets.canvas import Canvas

Result = TypeVar("Result")
READY_POLL_S = 0.002


class Dialog(ModalScreen[Result | None], Component):
    BINDINGS: ClassVar[list[Any]] = [("escape", "dismiss")]
    CLOSED_BY: ClassVar[tuple[str, ...]] = ()  # acts, whichever keys they have

    _is_laid_out = False

    def on_resize(self, event: events.Resize) -> None:
        self._is_laid_out = True

    async def take(self, key: events.Key, act: str | None) -> bool:
        """Act on a key, if it means anything here. `act` is what it does on the surface."""
        while not self._is_laid_out and self.is_active and self.app.is_running:
            await asyncio.sleep(READY_POLL_S)
        if not self.is_active:
            return True
        if isinstance(field := self.focused, Input) and key.is_printable and key.character:
            field.replace(key.character, *field.selection)
        elif bound := self.active_bindings.get(key.key):
            await self.app.run_action(bound.binding.action, bound.node)
        elif act in self.CLOSED_BY:
            self.close()
        else:
            return False
        return True

    def close(self, result: Result | None = None) -> None:
        if self.app.screen is self:  # a second click may be on its way already
            self.dismiss(result)

    def refresh(self, *regions: Region, **options: bool) -> Self:
        """Told that the surface has changed, Textual would drop our widgets' pending paints.

        So all is painted, but in two parts: a whole screen would also be sent whole.
        """
        return super().refresh(*self.size.region.split_horizontal(1) if regions else (), **options)

    def redraw(self) -> None:
        for canvas in self.query(Canvas):
            canvas.redraw()

    def box(self, title: str, keys: str) -> VerticalScroll:
        box = VerticalScroll(id="box")
        box.border_title, box.border_subtitle = Content(printable(title)), Content(keys)
        return box


class Confirm(Dialog[bool]):
    """Enter is not a yes: it is the key that has just been pressed to get here."""

    BINDINGS: ClassVar[list[Any]] = [("y", "dismiss(True)"), ("n", "dismiss(False)")]

    def __init__(self, title: str, question: str) -> None:
        super().__init__()
        self._title, self._question = title, question

    def open(self, on_yes: Callable[[], None], on_no: Callable[[], None] = lambda: None) -> None:
        """Escape is neither."""
        self.app.push_screen(self, lambda yes: None if yes is None else (on_no, on_yes)[yes]())

    def compose(self) -> ComposeResult:
        with self.box(self._title, "y yes · n no"):
            yield Static(printable(self._question), markup=False)
