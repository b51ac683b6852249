"""Each case of Ableton's TEST-PLAN.md for Link, against a real peer. Prints those that pass.

It runs only in a network of its own: see `linking.in_own_network`.
"""

import sys
import time
from contextlib import closing

import numpy as np

from possibles.engine import notices
from possibles.engine.instrument import Command
from possibles.engine.score import Score, Settings

from .components import until
from .linking import ESTABLISHED_S, Peer, check_isolated
from .screens import instrument
from .trees import tree_of

ALLOWED_S = 0.003  # by the plan


def kicks(bpm):
    return Score(tree_of([0]), Settings(bpm=bpm, cells_per_beat=4, cells_per_bar=16))


class App:
    def __init__(self, bpm, **routing):
        self.it = instrument(kicks(bpm), **routing)
        self.it.prepare()
        self.close, self.machine = self.it.close, self.it.machine

    def do(self, name, value=None):
        self.it.do(Command(name, value))

    def until(self, condition):
        until(lambda: self.it.tick() is None or condition(), 20, lambda: self.it.rig.inputs.words)

    def has(self, peers):
        self.until(lambda: f"Link, {peers} peer" in self.it.rig.inputs.words)
        self.until(lambda: self.it.rig.inputs.is_ready)

    def reaches(self, bpm):
        self.until(lambda: self.it.get("bpm") == bpm)

    def cells(self, count, act=lambda: None):
        before = int(self.machine.rings.header["cells"])
        act()
        self.until(lambda: self.machine.rings.header["cells"] >= before + count)
        return self.machine.rings.cells_after(before)


def is_steady(cells):
    gaps_s = np.diff([cell.due_s for cell in cells]) - cells[0].length_s
    return np.abs(gaps_s).max() < ALLOWED_S and set(np.diff([c.place for c in cells])) == {1}


def is_in_phase(cells, peer, fold=1):
    """Whether each cell has its place in the session's bar, whole beats or bars apart."""
    span = min(4, 4 * fold)
    off = np.array([peer.beat_at(cell.due_s) * fold - cell.slot / 4 for cell in cells])
    return np.abs((off + span / 2) % span - span / 2).max() * 60 / cells[0].bpm < ALLOWED_S


def passed(case):
    assert not notices.bugs
    print(case, flush=True)


def alone_and_then_joined():
    with closing(App(120)) as app:
        app.do("bpm", 200)
        cells = app.cells(4, lambda: app.do("play"))
        app.do("prefer", ("sync", "link"))
        app.has(0)
        assert app.it.get("bpm") == 200 and app.machine.timeline.is_anchored
        time.sleep(ESTABLISHED_S)
        with closing(Peer(90)) as peer:
            app.has(1)
            app.until(lambda: abs(peer.state.tempo() - 200) < 0.01)
            assert is_in_phase(app.cells(4), peer)
        app.has(0)
        app.do("prefer", ("sync", None))
        app.cells(4)
        assert is_steady(app.machine.rings.cells_after(cells[0].number - 1))
        passed("BEATTIME-1")
        passed("BEATTIME-2")
        app.do("prefer", ("sync", "link"))
        app.do("bpm", 170)
        app.has(0)
        app.do("prefer", ("sync", None))
        assert (app.it.get("bpm"), app.it.settings.bpm) == (170, 170)
        passed("TEMPO-5")


def joining():
    with closing(Peer(130)) as peer:
        peer.play(True)
        time.sleep(ESTABLISHED_S)
        with closing(App(100, sync="link")) as app:
            app.has(1)
            app.reaches(130)
            assert round(peer.state.tempo(), 2) == 130 and app.it.settings.bpm == 100
            passed("TEMPO-2")

            app.do("open", kicks(77))
            app.until(lambda: app.it.settings.bpm == 77)
            assert (app.it.get("bpm"), round(peer.state.tempo(), 2)) == (130, 130)
            passed("TEMPO-3")

            app.do("bpm", 230)
            app.until(lambda: round(peer.state.tempo(), 2) == 230)
            assert not app.it.is_playing and peer.state.isPlaying()
            cells = app.cells(6, lambda: app.do("play"))
            assert cells[0].place == 0 and is_in_phase(cells, peer)
            peer.set_tempo(210)
            app.reaches(210)
            assert is_in_phase(app.cells(6)[2:], peer) and app.it.settings.bpm == 77
            passed("TEMPO-1")

            app.do("play")
            app.until(lambda: not peer.state.isPlaying() and not app.machine.audible)
            cells = app.cells(4, lambda: app.do("play"))
            assert cells[0].place == 0 and is_in_phase(cells, peer) and peer.state.isPlaying()
            passed("STARTSTOPSTATE-2")

            peer.play(False)
            app.until(lambda: not app.machine.audible)
            cells = app.cells(9, lambda: peer.play(True))
            assert cells[0].place == 0 and is_in_phase(cells[2:], peer)
            passed("STARTSTOPSTATE-1")

            cell, rings = cells[4], app.machine.rings
            sound = np.abs(rings.audio.read(cell.frame - 480, cell.frame + 480)[:, 0])
            onset_s = (np.argmax(np.diff(sound, 2)) - 480) / rings.rate
            beat = peer.beat_at(cell.due_s + onset_s)
            assert abs(beat - round(beat)) * 60 / 210 < ALLOWED_S
            passed("AUDIOENGINE-1")

            for bpm, fold in (20, 2), (999, 1 / 8):
                peer.set_tempo(bpm)
                app.reaches(round(bpm * fold, 1))
                app.until(lambda fold=fold: is_in_phase(app.cells(1), peer, fold))
                assert is_in_phase(app.cells(2), peer, fold)
            passed("TEMPO-4")
        assert peer.state.isPlaying()  # leaving stops nobody


if __name__ == "__main__":
    check_isolated()
    globals()[sys.argv[1]]()
