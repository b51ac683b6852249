import re
from pathlib import Path

import pytest

from possibles.engine.midi.drums import DRUMS
from possibles.engine.midi.learning import MidiError
from support.drumming import phrases, played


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


def test_in_one_cell_snare_beats_crash_beats_kick_beats_cowbell(hear):
    hits = played("ccccc...") + played("KK.K....") + played("S.......") + played("*..*....")
    learnt = hear(hits)
    assert phrases(learnt.score.tree) == {"SKc*c...": 1}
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


def test_the_manual_lists_the_notes_in_the_order_that_is_used():
    page = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")
    listed = " ".join(page.split("## One layer")[1].split("##")[0].split())
    rows = re.findall(r"\((\d[\d, ]*): (\w+)\)", listed)
    assert rows == [(", ".join(map(str, d.notes)), d.symbol.word) for d in DRUMS[:-2]]
