"""A titled box over the surface, which Escape closes."""

from typing import Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from ... import printable

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None]):
    BINDINGS: ClassVar[list[Any]] = [("escape", "dismiss")]

    def box(self, title: str, keys: str) -> VerticalScroll:
        box = VerticalScroll(id="box")
        box.border_title, box.border_subtitle = Content(printable(title)), Content(keys)
        return box


class Confirm(Dialog[bool]):
    """Enter is not a yes: it is the key that has just been pressed to get here."""

    BINDINGS: ClassVar[list[Any]] = [("y", "dismiss(True)"), ("n", "dismiss")]

    def __init__(self, title: str, question: str) -> None:
        super().__init__()
        self._title, self._question = title, question

    def compose(self) -> ComposeResult:
        with self.box(self._title, "y yes · n no"):
            yield Static(printable(self._question), markup=False)
