"""The machine's family of kernels, and how the instrument comes by any family without numba."""

from pathlib import Path

from ...dsp.machine_code import Family
from .. import children

_ROOT = Path(__file__).parents[2]
_SOURCES = [
    *_ROOT.glob("dsp/*.py"),
    *(_ROOT / "engine/tree" / f"{name}.py" for name in ("arena", "symbols", "walk")),
    *(_ROOT / "engine/machine" / f"{name}.py" for name in ("cells", "kernel", "layout", "timing")),
]
MACHINE_KERNELS = Family(f"{__package__}.kernel", _SOURCES)

is_compiled = MACHINE_KERNELS.is_compiled


def load_kernels(family: Family = MACHINE_KERNELS) -> None:
    """Load a family. If it must be compiled a child does that, which spares our GIL and memory."""
    family.load(children.call)
