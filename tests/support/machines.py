"""The real callback, called by the test instead of by a device."""

import ctypes
from dataclasses import replace

from possibles.engine.machine import Deck, Machine, Ticket
from possibles.engine.score import Layer, Score, Settings, Strip

from .trees import random_tree


class Offline:
    """Plays one tree, or a list with one for each layer."""

    def __init__(
        self,
        trees,
        *,
        rate=48_000,
        seed=7,
        playing=True,
        channels=2,
        dry=False,
        solo=None,
        **settings,
    ):
        trees = trees if isinstance(trees, list) else [trees]
        self.tree, self.rate = trees[0], rate
        settings = Settings(**{"layers": (Layer(),) * len(trees)} | settings)
        self.deck = Deck(Score(trees, settings), dry=dry, solo=solo)
        self.machine = Machine(self.deck, seed=seed)
        self.machine.tune(rate)
        self.machine.playing = playing
        self.ticket = Ticket(channels)
        self.ticket.grant(self.machine)
        self._seen = 0

    def seconds(self, seconds):
        return self.ticket.pull(round(seconds * self.rate))

    def cells(self, count=0, step_s=0.05):
        """The cells not yet returned, running on until there are at least `count`."""
        cells = []
        while True:
            cells += self.machine.rings.cells_after(self._seen + len(cells))
            if len(cells) >= count:
                self._seen += len(cells)
                return cells
            self.seconds(step_s)

    def use_clock(self, now_s):
        """Have the callback read the time from that function."""

        @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p)
        def clock(now_ns, _):
            now_ns[0] = round(now_s() * 1e9)
            return 0

        self._clock = clock
        self.machine._state["clock_function"] = ctypes.cast(clock, ctypes.c_void_p).value

    def set(self, name, value, symbol=None, layer=None):
        self.deck.update(self.deck.settings.set(name, value, symbol, layer))

    def arrange(self, *layers):
        arrange(self.deck, *layers)


def arrange(deck, *layers):
    """Give a deck these layers: each is the index of one that it has, or a tree and a layer."""
    had = list(zip(deck.trees, deck.settings.layers, strict=True))
    trees, layers = zip(*(had[n] if isinstance(n, int) else n for n in layers), strict=True)
    deck.update(replace(deck.settings, layers=layers), trees)


def among_others(tree, layer, *, rate=8000, **options):
    """`tree` as that one of four layers. The others are muted, and walk trees of their own."""
    trees = [tree if n == layer else random_tree(20, n) for n in range(4)]
    layers = tuple(Layer(mute=n != layer) for n in range(4))
    return Offline(trees, rate=rate, layers=layers, **options)


def layer_of(*voices, bias=None, **strip):
    return Layer(strips=tuple(Strip(voice=voice, **strip) for voice in voices), bias=bias)


def spoken(cells, layer=0):
    return [cell.layers[layer].symbol for cell in cells]
