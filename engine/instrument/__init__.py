"""The instrument without its screen: what each key does, and everything that there is to show."""

from .commands import Command
from .instrument import Instrument
from .rig import Routing

__all__ = ["Command", "Instrument", "Routing"]
