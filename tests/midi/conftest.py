import pytest

from possibles.engine.midi.learning import learn
from support.drumming import saved, track


@pytest.fixture
def hear(tmp_path):
    """Learn from one file of these hits."""

    def hear(hits, metres=(), tempos=(), **options):
        return learn([saved(tmp_path / "part.mid", track(hits, metres, tempos))], **options)

    return hear
