"""What widgets and dialogs may ask of the app, and how it plays on through a bug in any of them."""

import asyncio
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, ClassVar

from rich.console import RenderableType
from textual import events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.message import Message
from textual.message_pump import MessagePump
from textual.screen import Screen

from ..engine import notices, threads
from ..engine.instrument import Command, Instrument
from ..engine.preferences import mistake
from ..engine.score.faces import faces
from . import widths
from .acts import ACTS, MIX, MOVE, WRITE, Act
from .inks import THEMES, Inks
from .keymap import Keymap
from .wire import RESET, Difference, Run, Wire


class Guarded(MessagePump):
    """Goes on after a handler raises. Textual would have it take no more messages."""

    async def _dispatch_message(self, message: Message) -> None:
        try:
            await super()._dispatch_message(message)
        except Exception as error:
            self.app._handle_exception(error)


class BaseApp(App[None], Guarded):
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # ours lists the acts, and opens through the keymap
    BINDINGS: ClassVar[list[Any]] = []

    def __init__(self, instrument: Instrument) -> None:
        # Unless it is told, Textual answers NO_COLOR with shades of grey, ours as black on black.
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self.instrument, self.animation_level = instrument, "none"
        self.keymap = Keymap({a.name: a.keys for a in ACTS.values()}, instrument.preferences.keys)
        notices.say(*(mistake(f"{text} under [keys]") for text in self.keymap.mistakes))
        self.is_teaser = self.has_painted = False
        self.woken = asyncio.Event()
        self._wire = Wire(self.console)
        self.changed_runs: list[Run] | None = None  # while widgets may paint for themselves
        for theme in THEMES:
            self.register_theme(theme)
        if (name := instrument.preferences.theme or "dark") not in self.available_themes:
            notices.say(mistake(f'there is no theme "{name}"; using the default'))
        self.use_theme(name if name in self.available_themes else "dark")
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        if self.has_painted:  # or the first theme would have every style worked out twice
            super().refresh_css(animate)

    def perform(self, act: Act, age_s: float = 0.0) -> None:
        instrument = self.instrument
        instrument.do(act.command, time.monotonic() - age_s)
        is_silent = act.group in (WRITE, MOVE, MIX) and not instrument.has_played
        if is_silent and not (instrument.question or instrument.message or instrument.awaiting):
            # Until the machine has run, a press that made no sound could be taken for a fault.
            play = self.keymap.key("play")
            instrument.say(f'"{self.title_of(act)}" makes no sound. Only Play does: press {play}.')
        self.woken.set()

    def do(self, name: str, value: object = None) -> None:
        self.send(Command(name, value))

    def send(self, command: Command | None) -> None:
        self.instrument.do(command)
        self.woken.set()

    def title_of(self, act: Act) -> str:
        if act.strip is None:
            return act.title
        return act.title.format(faces(self.instrument.editor.layer)[act.strip].label).capitalize()

    def offers(self, act: Act) -> bool:
        return act.in_teaser or not self.is_teaser

    def for_this_session(self, work: Callable[..., object]) -> Callable[..., None]:
        """A cue may land while a dialog is open. Then its work is refused, with a notice."""
        session = self.instrument.session

        def guarded(*arguments: object) -> None:
            if self.instrument.session is session:
                work(*arguments)
            else:
                notices.say("That was asked of the session before this one, so nothing was done.")

        return guarded

    def in_background(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """Do slow work off the keys' thread, and hand its result back on it."""
        threads.start("a dialog", lambda: self.soon(then, work()))

    def soon(self, work: Callable[..., object], *arguments: object) -> None:
        """Have something done on the keys' thread, from any other."""
        with suppress(RuntimeError):  # the app has ended
            self.call_later(work, *arguments)
            self.call_later(self.woken.set)

    def use_theme(self, name: str) -> None:
        """Take a theme or, with too few colours for it, the terminal's own."""
        if self.no_color or self.console.color_system in ("standard", "windows"):
            name = "ansi-dark" if self.available_themes[name].dark else "ansi-light"
        self.theme = name
        self.inks = Inks(
            self.current_theme, self.console.color_system == "truecolor", self.no_color
        )

    def on_mount(self) -> None:
        self._write(widths.QUESTION)

    def on_cursor_position(self, event: events.CursorPosition) -> None:
        if (event.x, event.y) == widths.ANSWER_IF_WIDE:
            self._wire.is_wide = True
            self._wire.forget()
            self.refresh(layout=True)

    def on_resize(self) -> None:
        self._wire.forget()

    def on_unmount(self) -> None:
        self._write(RESET)

    @contextmanager
    def painting(self) -> Iterator[None]:
        """Send what widgets add to `changed_runs` at once: a paint by Textual takes milliseconds.

        That is only right while nothing lies over them.
        """
        is_bare = not (self.is_headless or self.screen_stack[1:] or self._notifications)
        self.changed_runs = [] if is_bare and self.has_painted else None
        try:
            yield
        finally:
            runs, self.changed_runs = self.changed_runs, None
            self._write(self._wire.encode(runs or [], by_pen=True))

    def _write(self, text: str) -> None:
        if text and self._driver:
            self._driver.write(text)
            self._driver.flush()

    def _handle_exception(self, error: Exception) -> None:
        """Log it, close any dialog, and play on. Before the first paint, it is fatal."""
        notices.report(getattr(error, "error", error), "the screen")  # a worker's is wrapped
        self.woken.set()
        if not self.has_painted:
            self.exit(return_code=1)
        elif len(self.screen_stack) > 1:
            self.pop_screen()

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if isinstance(renderable, ChopsUpdate | LayoutUpdate):
            renderable = Difference(renderable, self._wire)  # type: ignore[assignment]
        super()._display(screen, renderable)


class Component(Guarded):
    """A widget or a screen of ours."""

    app: BaseApp

    @cached_property
    def instrument(self) -> Instrument:
        return self.app.instrument
