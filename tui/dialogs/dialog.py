"""A titled box over the surface, which Escape closes."""

from typing import Any, ClassVar, Self, TypeVar

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Static

from ... import printable
from ..widgets.canvas import Canvas

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None]):
    BINDINGS: ClassVar[list[Any]] = [("escape", "dismiss")]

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

    BINDINGS: ClassVar[list[Any]] = [("y", "dismiss(True)"), ("n", "dismiss")]

    def __init__(self, title: str, question: str) -> None:
        super().__init__()
        self._title, self._question = title, question

    def compose(self) -> ComposeResult:
        with self.box(self._title, "y yes · n no"):
            yield Static(printable(self._question), markup=False)
