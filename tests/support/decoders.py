"""Stand-ins for work that a child process does. A child can import only a module's function."""

import os


def dying_on_b(source):
    if source.endswith("b.wav"):
        os._exit(9)
    return b"measured", False
