from contextlib import closing

import pytest

from support.jack import Jack


@pytest.fixture
def jack(no_speakers, monkeypatch):
    """A private JACK server, which every program that the test starts will find."""
    with closing(Jack()) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
