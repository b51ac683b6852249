"""The application: it composes the surface, routes keys to acts, and keeps time."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar, cast

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.screen import Screen

from .. import PossiblesError, printable
from ..engine.instrument import Instrument
from ..engine.instrument.editor import Editor
from ..engine.preferences import mistake
from .acts import ACTS, MIX, MOVE, PLAY, WRITE, Act
from .inks import THEMES, Inks
from .keymap import Keymap
from .surface import Surface
from .widgets.canvas import Canvas, Desk, Do
from .wire import Difference, Shown

if TYPE_CHECKING:
    from .dialogs.dialog import Dialog

NOTICE_S = 12.0
OPENING_POLL_S = 0.005


class Possibles(App[None]):
    CSS_PATH: ClassVar[list[Any]] = ["possibles.tcss", "sound.tcss"]
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # ours lists the acts, and opens through the keymap
    BINDINGS: ClassVar[list[Any]] = []

    def __init__(self, instrument: Instrument) -> None:
        # Unless it is told, Textual answers NO_COLOR with shades of grey, ours as black on black.
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self.instrument = instrument
        self.pressed_s = 0.0  # when the key of the act in hand came
        self.animation_level = "none"
        keymap = Keymap({act.name: act.keys for act in ACTS.values()}, instrument.preferences.keys)
        instrument.notices += [mistake(f"{text} under [keys]") for text in keymap.mistakes]
        self.desk = Desk(instrument, keymap, Inks(THEMES[0], True))
        for theme in THEMES:
            self.register_theme(theme)
        if (wish := instrument.preferences.theme or "dark") not in self.available_themes:
            instrument.notices.append(mistake(f'there is no theme "{wish}"; using the default'))
        self.wear(wish if wish in self.available_themes else "dark")
        self.surface = Surface(self.desk)
        self._woken = asyncio.Event()
        self._shown: Shown = {}

    @property
    def editor(self) -> Editor:
        return self.instrument.editor

    def get_default_screen(self) -> Screen[None]:
        return self.surface

    def on_mount(self) -> None:
        self.run_worker(self._keep_time())

    def on_ready(self) -> None:
        self.instrument.rig.output.prepare()

    async def on_event(self, event: events.Event) -> None:
        """Keys are acted on here and now: Textual's queues would reorder a burst of them."""
        if isinstance(event, events.Key):
            await self._press(event)
        elif isinstance(event, events.Paste) and self.screen is self.surface:
            self.attempt(lambda: self.instrument.say("Pasted text writes nothing."))
        elif not isinstance(event, events.AppBlur):  # which would take the focus from its control
            await super().on_event(event)

    def on_do(self, message: Do) -> None:
        self.perform(
            ACTS[message.act] if isinstance(message.act, str) else message.act, message.time
        )

    def on_resize(self) -> None:
        self._shown.clear()

    def on_descendant_focus(self) -> None:
        self._woken.set()

    def perform(self, act: Act, time_s: float | None = None) -> None:
        instrument, self.pressed_s = self.instrument, time_s or time.monotonic()
        instrument.asker.interrupt(act.name, self.pressed_s)
        instrument.message = None
        self.attempt(lambda: act.run(self))
        if act.group in (WRITE, MOVE, MIX) and not instrument.asker.question:
            instrument.answer_press(act.title, self.desk.keymap.key("play"))

    def attempt(self, work: Callable[[], object]) -> None:
        """Do something that a user may have got wrong, and show what came of it."""
        try:
            work()
        except PossiblesError as error:
            self.tell(str(error))
        self._woken.set()

    def in_background(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """Do slow work off the keys' thread, and hand its result back on it."""

        async def run() -> None:
            try:
                result = await asyncio.to_thread(work)
            except PossiblesError as error:
                self.tell(str(error))
            else:
                self.attempt(lambda: then(result))

        self.run_worker(run())

    def tell(self, notice: str) -> None:
        """Show something that should not be missed."""
        if all(shown.message != printable(notice) for shown in self._notifications):
            self.notify(printable(notice), timeout=NOTICE_S, markup=False)

    def ask_to_quit(self) -> None:
        if self.instrument.machine.playing:
            self.instrument.asker.ask("quit", "Quit while playing?", self.exit, self.pressed_s)
        else:
            self.exit()

    def leave(self, status: int, farewell: str | None) -> None:
        """`exit` from another thread, without waiting for it."""
        if self._loop:
            message = farewell and Text(printable(farewell))
            self._loop.call_soon_threadsafe(self.exit, None, status, message)

    def wear(self, name: str) -> None:
        """Take a theme or, with too few colours for it, the terminal's own."""
        if self.no_color or self.console.color_system in ("standard", "windows"):
            name = "ansi-dark" if self.available_themes[name].dark else "ansi-light"
        self.theme = name
        self.desk.inks = Inks(self.current_theme, self.console.color_system == "truecolor")

    def offers(self, act: Act) -> bool:
        return act.in_teaser or not self.desk.is_teaser

    async def _press(self, event: events.Key) -> None:
        instrument, name = self.instrument, self.desk.keymap.act(event)
        if name == "quit_now":
            self.exit()
            return
        while instrument.switch.is_opening and not instrument.machine.playing and self.is_running:
            await asyncio.sleep(OPENING_POLL_S)  # the key is meant for the session that is coming
        if self.screen is not self.surface:
            is_taken = await cast("Dialog[Any]", self.screen).take(event, name)
            if is_taken or (name and ACTS[name].group not in (PLAY, MIX)):
                return
        elif event.key in ("tab", "shift+tab"):
            self.attempt(
                self.surface.focus_next if event.key == "tab" else self.surface.focus_previous
            )
        elif isinstance(self.focused, Canvas):
            name = self.focused.arrows.get(event.key, name)
        if name and self.offers(ACTS[name]):
            self.perform(ACTS[name], event.time)

    async def _keep_time(self) -> None:
        while self.is_running:
            self._woken.clear()
            wait_s = self.instrument.tick()
            while self.instrument.notices:
                self.tell(self.instrument.notices.pop(0))
            for screen in self.screen_stack:
                cast("Surface | Dialog[Any]", screen).redraw()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._woken.wait()

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if isinstance(renderable, ChopsUpdate | LayoutUpdate):
            renderable = Difference(renderable, self._shown)  # type: ignore[assignment]
        super()._display(screen, renderable)
