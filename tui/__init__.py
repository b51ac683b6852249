"""The screen: it draws an `Instrument` and routes keys to it."""

from .app import Possibles
from .running import run

__all__ = ["Possibles", "run"]
