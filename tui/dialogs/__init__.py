"""Dialogs: boxes over the surface. The music goes on under them."""
