import time
from contextlib import ExitStack

import pytest

from possibles.engine.sessions import Session


@pytest.fixture
def window(home):
    """Opens sessions, and closes them when the test ends."""
    with ExitStack() as stack:
        yield lambda name=None, path=None: stack.enter_context(Session.open(name, path))


@pytest.fixture
def until():
    def until(condition):
        deadline_s = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline_s
            time.sleep(0.01)

    return until


@pytest.fixture
def stored(home):
    """The folder of a session."""
    return lambda name="default": home / "data" / "sessions" / name
