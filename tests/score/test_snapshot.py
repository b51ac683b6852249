import pickle

from possibles.engine.score import Score, default_score, score_bytes
from possibles.engine.tree import ROOT, Symbol, Tree


def test_every_change_moves_the_stamp():
    score = Score()
    stamps = [score.stamp]
    for change in (
        lambda: setattr(score, "tree", Tree()),
        lambda: score.tree.plant(ROOT, Symbol.KICK),
        lambda: score.tree.bump(1),
        lambda: setattr(score.tree, "events", 3),
        lambda: setattr(score, "settings", score.settings.set("pan", 1, Symbol.KICK)),
    ):
        assert score.stamp == stamps[-1]
        change()
        assert score.stamp not in stamps
        stamps.append(score.stamp)


def test_a_snapshot_outlasts_edits_and_a_pickle():
    score = default_score()
    snapshot, stamp, before = score.snapshot(), score.stamp, score_bytes(score)
    score.tree.unlink(1)
    snapshot = pickle.loads(pickle.dumps(snapshot))
    assert (snapshot.stamp, score_bytes(snapshot.score())) == (stamp, before)
