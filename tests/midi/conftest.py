from functools import partial

import pytest

from possibles.engine.midi.learning import learn
from support.drumming import saved, track


@pytest.fixture
def deal(tmp_path):
    """Learn from one file of these hits."""

    def deal(hits, metres=(), tempos=(), **options):
        return learn([saved(tmp_path / "part.mid", track(hits, metres, tempos))], **options)

    return deal


@pytest.fixture
def hear(deal):
    """The same, in one layer."""
    return partial(deal, one_layer=True)
