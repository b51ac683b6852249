from itertools import islice

from possibles.engine.score import read_score
from possibles.engine.score.gallery import EXAMPLES
from possibles.engine.tree import walk
from support.drumming import phrases, spelt

PATHS = {example.name: example.path for example in EXAMPLES}


def test_every_example_is_listed_and_opens_without_a_notice():
    assert set(EXAMPLES[0].path.parent.iterdir()) == set(PATHS.values())
    assert [read_score(path).notices for path in PATHS.values()] == [[]] * 5


def test_only_drift_leaves_the_bar_line():
    for name, path in PATHS.items():
        score = read_score(path)
        over = {len(phrase) % score.settings.cells_per_bar for phrase in phrases(score.tree)}
        assert over == ({3, 5, 7} if name == "drift" else {0})


def test_bias_turns_the_floor_into_a_break():
    tree = read_score(PATHS["floor-to-break"]).tree

    def on_the_floor(bias):
        cells = spelt(symbol for symbol, _ in islice(walk(tree, bias, seed=1), 16 * 500))
        return sum(cells[at : at + 16 : 4] == "KKKK" for at in range(0, len(cells), 16)) / 500

    assert on_the_floor(-1) > 0.9 > 0.1 > on_the_floor(1)


def test_every_fill_in_long_fuse_lands_on_a_crash():
    found = phrases(read_score(PATHS["long-fuse"]).tree)
    assert sorted(phrase[32:33] for phrase in found) == ["", "", "*", "*", "*"]
