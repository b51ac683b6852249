"""Where compiled kernels are kept.

numba notices an edit to a kernel's own file but not to a callee in another, so each family of
kernels is cached in a folder named after all of its sources.
"""

import hashlib
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

KEPT_FOLDERS = 4  # a checkout and an installed copy should not evict each other


def cache_folder(family: str, sources: Iterable[Path]) -> Path:
    """The folder for kernels compiled from `sources` by this Python and this numba."""
    digest = hashlib.sha256(sys.version.encode())
    numba = find_spec("numba")
    assert numba and numba.origin
    for source in [*sorted(sources), Path(numba.origin)]:
        digest.update(f"{source!a} {source.stat().st_mtime_ns}".encode() + source.read_bytes())
    folder = user_cache_path("possibles", appauthor=False) / family / digest.hexdigest()[:16]
    with suppress(OSError):  # it is there already, or else kernels are compiled at each start
        folder.mkdir(parents=True)
        older = sorted(folder.parent.glob("*"), key=lambda old: -old.stat().st_mtime)
        for stale in older[KEPT_FOLDERS:]:
            shutil.rmtree(stale)
    return folder
