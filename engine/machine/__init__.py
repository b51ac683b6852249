"""The machine: walks trees and turns their cells into sound. Only its kernels import numba."""

from .deck import Deck
from .machine import Machine, Ticket, callback_address
from .rings import AudioRing, Cell, Rings, Said

__all__ = ["AudioRing", "Cell", "Deck", "Machine", "Rings", "Said", "Ticket", "callback_address"]
