"""The machine: walks a tree and turns its cells into sound. Only `kernel` imports numba."""

from .deck import Deck
from .machine import Machine, Ticket, callback_address
from .rings import AudioRing, Cell, Rings

__all__ = ["AudioRing", "Cell", "Deck", "Machine", "Rings", "Ticket", "callback_address"]
