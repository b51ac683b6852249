"""The application: it shows the surface, routes keys to acts, and keeps time."""

import asyncio
import time
from contextlib import suppress
from importlib import import_module
from typing import Any, ClassVar, cast

from textual import events
from textual.message import Message
from textual.screen import Screen

from .. import printable, resume_collecting
from ..engine import notices
from .acts import ACTS, MIX, PLAY, Act
from .base import BaseApp
from .dialogs.dialog import Dialog
from .surface import Surface
from .widgets.canvas import Canvas

NOTICE_S = 12.0
IDLE_S = 0.25
OPENING_S, OPENING_POLL_S = 1.5, 0.005


class Possibles(BaseApp):
    CSS_PATH: ClassVar[list[Any]] = ["possibles.tcss", "sound.tcss"]

    def get_default_screen(self) -> Screen[None]:
        self.surface = Surface()
        return self.surface

    def on_mount(self) -> None:
        self.instrument.on_change = lambda: self.soon(self.woken.set)
        self.run_worker(self._keep_time())

    def on_ready(self) -> None:
        self.has_painted = True
        resume_collecting()
        self.instrument.prepare()

    def on_descendant_focus(self) -> None:
        self.woken.set()

    async def on_event(self, event: events.Event) -> None:
        """Keys are acted on here and now: Textual's queues would reorder a burst of them."""
        if isinstance(event, events.Key):
            await self._press(event)
        elif isinstance(event, events.Paste) and self.screen is self.surface:
            self.instrument.say("Pasted text writes nothing.")
        elif not isinstance(event, events.AppBlur):  # which would take the focus from its control
            return await super().on_event(event)
        return self.woken.set()

    def perform(self, act: Act, age_s: float = 0.0) -> None:
        super().perform(act, age_s)
        if act.dialog:  # imported only now, since the first paint needs none
            module, function = act.dialog.split(".")
            getattr(import_module(f".dialogs.{module}", __package__), function)(self)
        elif act.name == "root":
            self.surface.focus_tree()
            self.clear_notifications()

    async def _press(self, event: events.Key) -> None:
        instrument, name = self.instrument, self.keymap.act(event)
        if name == "quit_now" or instrument.has_ended:
            return self.do("quit_now")
        while not instrument.is_playing and time.monotonic() < instrument.opening_s + OPENING_S:
            await asyncio.sleep(OPENING_POLL_S)  # the key is meant for the session that is coming
        act = ACTS.get(name or "")
        if isinstance(self.screen, Dialog):
            if await self.screen.take(event, name) or (act and act.group not in (PLAY, MIX)):
                return None
        elif instrument.awaiting and event.key == "escape":
            return self.send(None)
        elif event.key in ("tab", "shift+tab"):
            (self.surface.focus_next if event.key == "tab" else self.surface.focus_previous)()
        elif isinstance(self.focused, Canvas) and event.key in self.focused.arrows:
            act = ACTS[self.focused.arrows[event.key]].as_edit()
        elif not name and (hint := self.keymap.hint(event)):
            instrument.say(hint)
        if act and self.offers(act):
            self.perform(act, Message().time - event.time)  # its clock is not the engine's
        return None

    async def _keep_time(self) -> None:
        while self.is_running:
            self.woken.clear()
            wait_s = self._update()
            if self.instrument.has_ended:
                return self.exit()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self.woken.wait()
        return None

    def _update(self) -> float:
        """Bring the screen up to date. Returns how long it may then be left."""
        wait_s = IDLE_S
        with notices.reporting("the instrument"):
            wait_s = self.instrument.tick()
        for notice in map(printable, notices.take()):
            if all(shown.message != notice for shown in self._notifications):
                self.notify(notice, timeout=NOTICE_S, markup=False)
        with notices.reporting("the screen"), self.painting():
            for screen in self.screen_stack:
                cast("Surface | Dialog[Any]", screen).redraw()
        return wait_s
