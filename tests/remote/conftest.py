import sys
from contextlib import ExitStack, closing

import pytest

from possibles.engine.machine import Deck
from possibles.engine.outputs.rig import Rig, Routing
from possibles.engine.preferences import Preferences
from possibles.engine.score import read_score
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
        made = started(Rig(Deck(read_score(pulse)), session, Routing("none"), Preferences()))
        made.output.prepare()
        assert made.output.ready.wait(120)
        return made

    return make
