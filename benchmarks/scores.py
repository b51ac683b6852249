"""Scores of four layers, in sixteenths at 124 bpm."""

from possibles.engine.score import Score, Settings
from tests.support.machines import layer_of
from tests.support.trees import tree_of

REST = 4


def _score(parts):
    layers = tuple(layer_of(*voices) for voices in parts)
    settings = Settings(bpm=124, cells_per_beat=4, cells_per_bar=16, layers=layers)
    return Score(map(tree_of, parts.values()), settings)


def busy_score():
    """A house beat, under a ride that rings for three seconds: 36 hits a bar."""
    return _score(
        {
            ("kick",): [0, REST, REST, REST],
            ("clap", "snare"): [*[REST] * 4, 0, REST, REST, 1],
            ("hat", "open_hat"): [0, 0, 1, REST],
            ("ride", "shaker", "low_conga"): [0, 1, 1, 2],
        }
    )


def sparse_score():
    """8 short hits a bar."""
    return _score(
        {
            ("kick",): [0, *[REST] * 7],
            ("snare",): [*[REST] * 8, 0, *[REST] * 7],
            ("hat",): [REST, REST, 0, REST],
            ("rim",): [*[REST] * 11, 0, *[REST] * 4],
        }
    )
