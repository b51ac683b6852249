"""The real callback, called by the test instead of by a device."""

from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.score import Score, Settings


class Offline:
    def __init__(self, tree, *, rate=48_000, seed=7, playing=True, channels=2, **settings):
        self.tree, self.rate = tree, rate
        self.deck = Deck(Score(tree, Settings(**settings)))
        self.machine = Machine(self.deck, seed=seed)
        self.machine.tune(rate)
        self.machine.playing = playing
        self.ticket = Ticket(channels)
        self.ticket.grant(self.machine)
        self._seen = 0

    def seconds(self, seconds):
        return self.ticket.pull(round(seconds * self.rate))

    def cells(self, count=0):
        """The cells not yet returned, running on until there are at least `count`."""
        cells = []
        while True:
            cells += self.machine.rings.cells_after(self._seen + len(cells))
            if len(cells) >= count:
                self._seen += len(cells)
                return cells
            self.seconds(0.05)

    def set(self, name, value, symbol=None):
        self.deck.update(self.deck.settings.set(name, value, symbol))
