import sys
from contextlib import ExitStack, closing

import pytest

from possibles.engine.instrument import Instrument, Routing
from possibles.engine.preferences import Preferences
from possibles.engine.sessions.read_only import ReadOnlySession
from support.components import until
from support.remote import Listener, Play, write_pulse


@pytest.fixture(autouse=True)
def _linux():
    if sys.platform != "linux":
        pytest.skip("these drive Linux's sound servers and read /proc")


@pytest.fixture
def started():
    """`started(thing)` closes the thing after the test."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def listener(started):
    return lambda *arguments, **options: started(Listener(*arguments, **options))


@pytest.fixture
def pulse(tmp_path):
    """A dry score with a kick in every cell, whose hits are easy to count."""
    return write_pulse(tmp_path / "pulse.json")


@pytest.fixture
def play(started, pulse):
    return lambda *arguments, **options: started(Play(pulse, *arguments, **options))


@pytest.fixture
def rig(started, pulse):
    """`rig(session)` is a stopped instrument in this process, on the silent clock."""

    def make(session="default"):
        opened = ReadOnlySession(None, pulse)
        opened.name = session
        made = started(Instrument(opened, Routing("none"), Preferences()))
        made.prepare()
        until(lambda: made.machine.rate, 120)
        return made

    return make
