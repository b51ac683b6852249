"""The process that exports a take's sound. Loading the meter would hold the screen's GIL.

It reads float32 frames and prints what went wrong. Once it has them, it outlives the instrument.
"""

import sys
from pathlib import Path

import numpy as np

from ... import PossiblesError

if __name__ == "__main__":
    path, rate, frames = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    samples = np.empty((frames, 2), np.float32)
    if sys.stdin.buffer.readinto(samples) != samples.nbytes:  # type: ignore[union-attr]
        sys.exit(1)
    from ..render.export import export_samples

    try:
        export_samples(samples, rate, path)
    except PossiblesError as error:
        sys.stdout.buffer.write(str(error).encode(errors="backslashreplace"))
