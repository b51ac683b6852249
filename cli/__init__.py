"""The `possibles` command."""

from .main import main

__all__ = ["main"]
