"""Seeded edits, cues, loads, tunes and grants against the running callback: `storm SECONDS [SEED]`.

Run it as `python -m benchmarks.storm`. It fails by an assertion, or by a crash.
"""

import random
import sys
import threading
import time
from collections import Counter
from dataclasses import replace

import numpy as np

from possibles.dsp.layout import CEILING
from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.machine import deck as decks
from possibles.engine.score import Score, Settings
from possibles.engine.tree import ROOT, Tree

RATES = (8000, 11_025, 16_000)
DECKS, TICKETS = 4, 3


def own_copy(load_voice):
    """Voices are cached for good, which would hide a table that is freed too soon."""

    def load(*arguments):
        voice = load_voice(*arguments)
        return replace(voice, table=voice.table.copy())

    return load


def new_deck(chance):
    tree = Tree()
    tree.parse(chance.choices(range(5), k=chance.randrange(60)))
    return Deck(Score(tree, Settings(cells_per_beat=4, cells_per_bar=4)))


def edit(chance, tree):
    node = ROOT
    while chance.random() < 0.7 and (ways := tree.children(node)):
        node = chance.choice(ways)
    if node != ROOT and chance.random() < 0.4:
        tree.drop(node)
    elif chance.random() < 0.1 and tree.depth(node) < 20 and len(tree) < 3000:
        tree.merge(node, tree.copy(chance.choice([ROOT, node])))
    elif tree.depth(node) < 20:
        tree.plant(node, chance.randrange(5))


def storm(seconds, seed=0, at_least=0):
    """Counts of what was done, in that long and at least that many cells."""
    chance, done, faults = random.Random(seed), Counter(), []
    open_decks = [new_deck(chance) for _ in range(DECKS)]
    machine = Machine(open_decks[0], seed=seed, memory_s=1)
    machine.bpm, machine.playing = 240, True
    tickets, over = [Ticket(1 + n % 2) for n in range(TICKETS)], threading.Event()

    def call(ticket, sizes):
        while not over.is_set():
            if not (peak := np.abs(ticket.pull(sizes.randint(1, 8000))).max()) <= CEILING:
                faults.append(peak)
            time.sleep(0.0005)

    def deck():
        return chance.choice(open_decks)

    acts = {
        "edit": lambda: edit(chance, deck().tree),
        "open": lambda: open_decks.__setitem__(chance.randrange(DECKS), new_deck(chance)),
        "set": lambda: (d := deck()).update(d.settings.set("drive", chance.random())),
        "cue": lambda: machine.cue(deck()),
        "cancel": lambda: [machine.cue(each) for each in (deck(), machine.deck)],
        "load": lambda: machine.load(deck()),
        "tune": lambda: machine.tune(chance.choice(RATES)),
        "tidy": machine.tidy,
        "home": machine.go_home,
        "play": lambda: setattr(machine, "playing", chance.random() < 0.9),
        "grant": lambda: chance.choice(tickets).grant(machine),
        "revoke": lambda: chance.choice(tickets).revoke(),
    }
    callers = [
        threading.Thread(target=call, args=(ticket, random.Random(seed + n)))
        for n, ticket in enumerate(tickets)
    ]
    real, decks.load_voice = decks.load_voice, own_copy(decks.load_voice)
    until_s, seen, frame = time.monotonic() + seconds, 0, 0
    try:
        for caller in callers:
            caller.start()
        while time.monotonic() < until_s or seen < at_least:
            name = chance.choice(list(acts))
            acts[name]()
            done[name] += 1
            for cell in machine.rings.cells_after(seen):
                assert cell.frame > frame and 0 <= cell.slot < 4, cell
                seen, frame = cell.number, cell.frame
            assert not faults, faults
    finally:
        decks.load_voice = real
        over.set()
        for caller in callers:
            caller.join()
    return done + Counter(cells=seen)


if __name__ == "__main__":
    print(dict(storm(float(sys.argv[1]), *map(int, sys.argv[2:]))))
