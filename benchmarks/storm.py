"""Seeded edits, layer changes, cues, loads and tunes under the callback: `storm SECONDS [SEED]`.

Run it as `python -m benchmarks.storm`. It fails by an assertion, or by a crash.
"""

import random
import sys
import threading
import time
from collections import Counter, deque
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from possibles.dsp.layout import CEILING
from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.machine import deck as decks
from possibles.engine.score import MAX_LAYERS, Layer, Score, Settings, Strip
from possibles.engine.tree import ROOT, Symbol, Tree
from possibles.engine.tree.hand import EditError, Hand

RATES = (8000, 11_025, 16_000)
DECKS, TICKETS = 4, 3
VOICES = ("kick", "snare", "crash", "hat", "open_hat")


def own_copy(load_voice):
    """Voices are cached for good, which would hide a table that is freed too soon."""

    def load(*arguments):
        voice = load_voice(*arguments)
        return replace(voice, table=voice.table.copy())

    return load


def new_layer(chance):
    tree = Tree()
    tree.parse(chance.choices(range(5), k=chance.randrange(60)))
    return tree, Layer(strips=tuple(Strip(voice=chance.choice(VOICES)) for _ in range(4)))


def new_deck(chance):
    trees, layers = zip(
        *(new_layer(chance) for _ in range(chance.randint(1, MAX_LAYERS))), strict=True
    )
    return Deck(Score(trees, Settings(cells_per_beat=4, cells_per_bar=4, layers=layers)))


def change_layers(chance, deck, removed):
    """Reorder them, and perhaps remove one, add one, bring one back, mute one or revoice it."""
    pairs = chance.sample(list(zip(deck.trees, deck.settings.layers, strict=True)), len(deck.trees))
    if chance.random() < 0.4:
        removed.append(pairs.pop())
    if not pairs or (len(pairs) < MAX_LAYERS and chance.random() < 0.5):
        pairs.append(removed.popleft() if removed and chance.random() < 0.5 else new_layer(chance))
    trees, layers = zip(*pairs, strict=True)
    settings = replace(deck.settings, layers=layers).set("mute", chance.random() < 0.2, layer=0)
    deck.update(settings.set("voice", chance.choice(VOICES), chance.randrange(4)), trees)


def edit(chance, hand):
    tree, node, symbol = hand.tree, ROOT, Symbol(chance.randrange(5))
    while chance.random() < 0.7 and (ways := tree.children(node)):
        node = chance.choice(ways)
    hand.point(node)
    edits = [hand.lighter, hand.delete, hand.history.undo, hand.history.redo]
    if tree.deepest(ROOT) < 40 and len(tree) < 3000:
        edits += [partial(act, symbol) for act in (hand.write, hand.change, hand.insert, hand.vary)]
        edits.append(lambda: hand.graft(tree.copy(chance.choice([ROOT, node]))))
    with suppress(EditError):
        chance.choice(edits)()


def storm(seconds, seed=0, at_least=0):
    """Counts of what was done, in that long and at least that many cells."""
    chance, done, faults = random.Random(seed), Counter(), []
    open_decks = [new_deck(chance) for _ in range(DECKS)]
    machine = Machine(open_decks[0], seed=seed, memory_s=1)
    machine.bpm, machine.playing = 240, True
    tickets, over = [Ticket(1 + n % 2) for n in range(TICKETS)], threading.Event()

    hands, removed = deque(maxlen=8), deque(maxlen=2)  # few, so that trees are really freed

    def call(ticket, sizes):
        while not over.is_set():
            if not (peak := np.abs(ticket.pull(sizes.randint(1, 8000))).max()) <= CEILING:
                faults.append(peak)
            time.sleep(0.0005)

    def deck():
        return chance.choice(open_decks)

    def hand():
        tree = chance.choice(deck().trees)
        hands.append(next((each for each in hands if each.tree is tree), None) or Hand(tree))
        return hands[-1]

    acts = {
        "edit": lambda: edit(chance, hand()),
        "layers": lambda: change_layers(chance, deck(), removed),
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
                assert len({said.tree for said in cell.layers}) == len(cell.layers) > 0, cell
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
