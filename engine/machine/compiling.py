"""The machine's families of kernels, and how a command comes by any family without numba."""

from contextlib import suppress
from pathlib import Path

from ... import PossiblesError
from ...dsp.machine_code import Family
from .. import children, threads

_ROOT = Path(__file__).parents[2]
_MACHINE_FILES = ("cells", "kernel", "layout", "rack_kernel", "timing")
_SOURCES = [
    *_ROOT.glob("dsp/*.py"),
    *(_ROOT / "engine/tree" / f"{name}.py" for name in ("arena", "symbols", "walk")),
    *(_ROOT / "engine/machine" / f"{name}.py" for name in _MACHINE_FILES),
]
MACHINE_KERNELS = Family(f"{__package__}.kernel", _SOURCES)
RACK_KERNELS = Family(f"{__package__}.rack_kernel", _SOURCES)
SOUND_FAMILIES = MACHINE_KERNELS, RACK_KERNELS


def is_compiled() -> bool:
    return all(family.is_compiled() for family in SOUND_FAMILIES)


def load_kernels(*families: Family) -> None:
    """Each that must be compiled gets a child, which spares our GIL and memory."""

    def load_ahead(family: Family) -> None:
        with suppress(PossiblesError):  # the caller meets it again, and so it is said once
            family.load(children.call)

    for family in families[1:]:
        threads.start("compiling", load_ahead, family)
    for family in families:
        family.load(children.call)
