"""The machine is safe in whatever order it is called, and whoever is inside it."""

import gc
import os
import subprocess
import sys
import threading
import weakref
from contextlib import contextmanager
from itertools import permutations
from pathlib import Path

from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.score import Score, Settings
from support.machines import Offline
from support.trees import tree_of

RATE = 8000


def deck_of(symbol):
    return Deck(Score(tree_of([symbol]), Settings(cells_per_bar=4)))


@contextmanager
def caller_held_inside(offline):
    """A call of the callback, stopped where it reads the clock."""
    inside, go = threading.Event(), threading.Event()

    def now_s():
        if not inside.is_set():
            inside.set()
            go.wait()
        return 0

    offline.use_clock(now_s)
    caller = threading.Thread(target=offline.ticket.pull, args=(640,))
    caller.start()
    inside.wait()
    try:
        yield
    finally:
        go.set()
        caller.join()


def test_a_cancelled_cue_sounds_the_first_deck_in_any_order_of_warming_up():
    for order in permutations(["load", "cue", "tidy", "tune", "grant"]):
        first, second, ticket = deck_of(0), deck_of(1), Ticket()
        machine = Machine(first)
        machine.playing = True
        given = {"load": [second], "cue": [second], "tidy": [], "tune": [RATE], "grant": [machine]}
        for name in order:
            getattr(ticket if name == "grant" else machine, name)(*given[name])
        machine.cue(first)
        assert ticket.pull(640).any(), order
        assert [cell.layers[0].symbol for cell in machine.rings.cells_after(0)] == [0]


def test_a_deck_that_was_never_loaded_is_walked_in_silence_until_it_is():
    offline = Offline(tree_of([0]), rate=RATE)
    offline.machine.cue(deck := deck_of(1))
    assert not offline.seconds(1).any()
    assert {cell.layers[0].symbol for cell in offline.cells()} == {1}
    offline.machine.load(deck)
    assert offline.seconds(1).any()


def test_a_machine_that_was_never_tuned_is_silent():
    machine, ticket = Machine(deck_of(0)), Ticket()
    machine.playing = True
    ticket.grant(machine)
    assert not ticket.pull(640).any()


def test_a_deck_is_kept_for_as_long_as_it_is_walked_or_rings_and_no_longer():
    offline = Offline(tree_of([3]), rate=RATE, cells_per_bar=4)
    offline.cells(1)
    old, machine = weakref.ref(offline.deck), offline.machine
    offline.deck = None
    machine.cue(deck_of(4))
    for seconds, is_kept in [(0.5, True), (0.6, True), (1, False)]:  # the bar ends at 1 s
        offline.seconds(seconds)
        machine.tidy()
        gc.collect()
        assert bool(old()) == is_kept


def test_decks_do_not_pile_up_before_the_first_play():
    machine = Machine(deck_of(0))
    old = weakref.ref(machine.deck)
    machine.cue(deck_of(1))
    machine.tidy()
    gc.collect()
    assert not old()


def test_a_revoked_caller_that_is_still_inside_has_the_machine_to_itself():
    offline, successor = Offline(tree_of([0]), rate=RATE), Ticket()
    with caller_held_inside(offline):
        offline.ticket.revoke()
        successor.grant(offline.machine)
        assert not successor.pull(640).any()
        assert offline.cells() == []
    assert successor.pull(640).any()


def test_a_rack_outlives_the_call_that_is_using_it():
    offline = Offline(tree_of([0]), rate=RATE)
    machine = offline.machine
    rack, tuner = weakref.ref(machine._rack), threading.Thread(target=machine.tune, args=(16_000,))
    with caller_held_inside(offline):
        offline.ticket.revoke()
        tuner.start()
        while tuner.is_alive() and not machine._state["barred"]:
            tuner.join(0.001)
        tuner.join(0.05)
        assert rack() is not None and machine.rate == RATE
    tuner.join()
    assert rack() is None and machine.rate == 16_000


def test_a_storm_of_edits_cues_tunes_and_grants_does_no_harm():
    script = "from benchmarks.storm import storm; storm(1, 1, at_least=500)"
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    env["MALLOC_PERTURB_"] = "165"  # glibc then spoils what is freed, so that any use of it shows
    subprocess.run([sys.executable, "-P", "-c", script], env=env, check=True, timeout=60)
