"""The instrument without its screen: what each key does, and everything that there is to show."""

from .instrument import Instrument

__all__ = ["Instrument"]
