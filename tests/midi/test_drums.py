import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from possibles.engine.midi.drums import DRUMS
from possibles.engine.midi.learning import MidiError, learn
from support.drumming import phrases, played, saved, track


def test_a_rock_beat_under_a_sixteenth_hi_hat_reads_as_a_rock_beat(hear):
    learnt = hear(played("K.S.KKS.") + played("h" * 16, 4))
    assert phrases(learnt.score.tree) == {"K.S.KKS.": 1}
    assert learnt.report.left_out == {"closed hi-hat": 16}


@pytest.mark.parametrize("cymbal", "hr")
def test_a_cymbal_that_swings_is_kept_on_the_cowbell(hear, cymbal):
    hits = played("K.S.K.S.") + played(f"{cymbal}.{cymbal}" * 4, 3)
    assert phrases(hear(hits).score.tree) == {"K.cS.cK.cS.c": 1}


def test_a_hi_hat_alone_is_kept(hear):
    assert phrases(hear(played("h.hhh.hh")).score.tree) == {"c.ccc.cc": 1}


def test_in_one_cell_crash_beats_snare_beats_kick_beats_cowbell(hear):
    hits = played("cccc....") + played("KKK.....") + played("SS......") + played("*.......")
    learnt = hear(hits)
    assert phrases(learnt.score.tree) == {"*SKc....": 1}
    assert learnt.report.left_out == {"sharing a cell": 6}


def test_a_ridden_crash_gives_way_to_the_beat(hear):
    assert phrases(hear(played("K.S.KKS.") + played("*" * 8)).score.tree) == {"**S*KKS*": 1}


def test_a_hit_on_its_cell_beats_a_stray(hear):
    hits = [*played("K.S.K.S."), (1.78, 38, 100)]
    assert phrases(hear(hits, grid=8).score.tree) == {"K.S.K.S.": 1}


def test_ghosts_are_judged_against_their_own_drum(hear):
    hits = played("K...K...", velocity=40) + played("..S...S.", velocity=120)
    ghosts = played(".S.S.S.S" * 2, 4, velocity=50) + played("*", velocity=8)
    learnt = hear(hits + ghosts)
    assert phrases(learnt.score.tree) == {"K.S.K.S.": 1}
    assert learnt.report.left_out == {"ghost notes": 9}


def test_a_part_with_no_usable_drum_says_what_to_do(hear):
    with pytest.raises(MidiError, match="kick 36"):
        hear([(0, 44, 100), (1, 100, 100)])


@given(st.lists(st.tuples(st.floats(0, 40), st.integers(20, 90), st.integers(1, 127))))
def test_every_note_is_accounted_for(tmp_path_factory, hits):
    hits = [(0, 36, 127), *hits]
    path = tmp_path_factory.mktemp("notes") / "a.mid"
    assert learn([saved(path, track(hits, [(20, 7, 8)]))]).report.notes == len(hits)


def test_the_manual_prints_the_table_that_is_used():
    page = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([^|]+) \| ([\d, ]+) \| (\w+)", page, re.MULTILINE)
    assert rows == [
        (drum.name, ", ".join(map(str, drum.notes)), drum.symbol.word.replace("rest", "none"))
        for drum in DRUMS[:-1]
    ]
