"""A line to type in, over a list that answers to it. Every choice is made in one of these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from rich.cells import cell_len, set_cell_size
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList

from ... import printable
from ..widgets.canvas import clipped
from .dialog import Dialog

if TYPE_CHECKING:
    from ..app import Possibles

LABEL_COLUMNS = 34
KEYS = "↑↓ choose · enter · esc"


@dataclass(frozen=True)
class Choice:
    label: str
    detail: str = ""
    run: Callable[[], object] | None = None  # without it, choosing only completes
    completion: str = ""  # what Tab types; the label, if nothing


def matching(choices: list[Choice], text: str) -> list[Choice]:
    """Those that have every word of `text`: exact labels first, then labels that begin with it."""
    text = text.casefold().strip()
    found = [
        choice
        for choice in choices
        if all(word in f"{choice.label} {choice.detail}".casefold() for word in text.split())
    ]
    return sorted(
        found, key=lambda c: (c.label.casefold() != text, not c.label.casefold().startswith(text))
    )


class Picker(Dialog[Choice]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[Any]] = [
        Binding("down", "move('cursor_down')", priority=True),
        Binding("up", "move('cursor_up')", priority=True),
        Binding("pagedown", "move('page_down')", priority=True),
        Binding("pageup", "move('page_up')", priority=True),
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
        """`offer` gives the choices for what has been typed."""
        super().__init__()
        self._title, self._offer, self._keys = title, offer, keys
        self._input = Input(text if text.isprintable() else "", prompt, select_on_focus=False)
        self._input.cursor_blink = False
        self._list = OptionList()
        self._list.can_focus = False
        self._choices: list[Choice] = []
        self._listed: str | None = None

    def open(self, app: "Possibles") -> None:
        app.push_screen(
            self, lambda chosen: app.attempt(chosen.run) if chosen and chosen.run else None
        )

    def compose(self) -> ComposeResult:
        with self.box(self._title, self._keys) as box:
            box.can_focus = False
            yield from (self._input, self._list)

    def on_mount(self) -> None:
        self.relist()

    @property
    def choice(self) -> Choice | None:
        self.on_input_changed()  # its message may still be on its way
        return None if self._list.highlighted is None else self._choices[self._list.highlighted]

    def relist(self) -> None:
        stays = self._listed == self._input.value and self._list.highlighted
        self._listed, self._choices = self._input.value, self._offer(self._input.value)
        longest = max((cell_len(printable(c.label)) for c in self._choices), default=0)
        self._list.set_options(_prompt(c, min(longest + 2, LABEL_COLUMNS)) for c in self._choices)
        self._list.highlighted = (stays or 0) if self._choices else None

    def on_input_changed(self) -> None:
        if self._listed != self._input.value:
            self.relist()

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if (choice := self.choice) and choice.run:
            self.close(choice)
        else:
            self.action_complete()

    def action_move(self, how: str) -> None:
        if self.choice:
            getattr(self._list, f"action_{how}")()

    def action_complete(self) -> None:
        # The text field would send the control characters of a file's name to the terminal.
        if (choice := self.choice) and (text := choice.completion or choice.label).isprintable():
            self._input.value = text
            self._input.cursor_position = len(self._input.value)


def _prompt(choice: Choice, label_columns: int) -> Content:
    label = printable(choice.label)
    if choice.detail:
        label = set_cell_size(clipped(label, label_columns - 1), label_columns)
    return Content.assemble(" ", label, (printable(choice.detail), "dim"))
