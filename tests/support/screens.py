"""The app under Textual's pilot."""

import asyncio
import time
from contextlib import asynccontextmanager, closing
from unittest import mock

from possibles.engine.instrument import Instrument, core, question
from possibles.engine.instrument.rig import Routing
from possibles.engine.preferences import read_preferences
from possibles.engine.sessions import Session
from possibles.tui import Possibles


def instrument(score=None, session=None, path=None, **routing):
    """On the silent clock, with the default session unless a score is given."""
    opened = Session.adopt(score, session or "test") if score else Session.open(session, path)
    return Instrument(opened, Routing(**{"device": "none"} | routing), read_preferences())


class Player:
    def __init__(self, pilot):
        self.pilot, self.app, self.instrument = pilot, pilot.app, pilot.app.instrument

    @property
    def editor(self):
        return self.instrument.editor

    @property
    def motif(self):
        """The finger's, as a list of symbols."""
        return self.editor.tree.spell(self.editor.finger)

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.strips)

    async def press(self, keys):
        await self.pilot.press(*keys.split())
        await self.pilot.pause()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.pilot.pause()

    async def confirm(self, key):
        """Press a key twice, as a finger does and a held key does not."""
        with mock.patch.object(question, "PATIENCE_S", 60):
            await self.press(key)
            asked = self.instrument.question
            await self.until(lambda: time.monotonic() > asked.pressed_s + question.RELEASE_S)
            await self.press(key)
            await self.until(lambda: not self.instrument.question)
        await self.pilot.pause()

    async def until(self, condition, timeout_s=30):
        deadline = time.monotonic() + timeout_s
        while not condition():
            assert time.monotonic() < deadline, f"timed out on\n{self.text}"
            await asyncio.sleep(0.02)

    async def see(self, text, timeout_s=30):
        await self.until(lambda: text in self.text, timeout_s)


@asynccontextmanager
async def playing(*arguments, size=(80, 24), **options):
    """`async with playing() as player:` takes the arguments of `instrument`.

    A message stays until the next key, so that a slow computer does not miss it.
    """
    with (
        mock.patch.object(core, "MESSAGE_S", 600),
        closing(instrument(*arguments, **options)) as opened,
    ):
        async with Possibles(opened).run_test(size=size, notifications=True) as pilot:
            await pilot.pause()
            yield Player(pilot)
