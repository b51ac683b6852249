"""A drum instrument for the terminal: write what may follow what, and a machine walks it aloud."""

import gc

__version__ = "0.1.0"


class PossiblesError(Exception):
    """Something that a user can put right, worded as one line with the cause and the fix."""

    def __reduce__(self) -> tuple[object, ...]:
        """It crosses between processes whatever its `__init__` takes."""
        return Exception.__new__, (type(self), *self.args), vars(self)


def resume_collecting() -> None:
    """End the pause in which a command starts. What was made in it is never searched."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


def printable(text: object) -> str:
    """`text` with control characters spelt out, so that a name cannot drive the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))
