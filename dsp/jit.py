"""Typed doors to numba. Importing this module imports numba, which is slow."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered so that they vectorise, but NaN and infinity keep their meaning.
OPTIONS = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "arcp", "nsz"}}


@contextmanager
def caching_in(folder: Path) -> Iterator[bool]:
    """Send kernels declared inside to `folder`, and leave the host program's own cache alone.

    Yields their `cache` option: with nowhere to write, numba would refuse to compile them at all.
    """
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        yield os.access(folder, os.W_OK)
    finally:
        numba.config.CACHE_DIR = before


def kernel(folder: Path) -> Callable[[Function], Function]:
    """Declare a function that Python calls: compiled, cached in `folder`, and free of the GIL."""

    def declare(function: Function) -> Function:
        with caching_in(folder) as cache:
            return cast(Function, numba.njit(cache=cache, nogil=True, **OPTIONS)(function))

    return declare


def stage(function: Function) -> Function:
    """Declare a function that kernels call. It cannot allocate, so it is safe for real time."""
    register_jitable(_nrt=False, **OPTIONS)(function)
    return function


def _floats_at(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return numba.types.CPointer(numba.types.float32)(address), emit


floats_at = intrinsic(_floats_at)
"""The `float *` at an integer address. A stage can index this, though it cannot call `carray`."""


def _copy_into(_: Any, target: Any, start: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to = context.make_array(target)(context, builder, arguments[0])
        of = context.make_array(source)(context, builder, arguments[2])
        cgutils.raw_memcpy(builder, builder.gep(to.data, [arguments[1]]), of.data, of.nitems, 4)
        return context.get_dummy_value()

    return numba.types.void(target, numba.types.intp, source), emit


copy_into = intrinsic(_copy_into)
"""`target[start : start + len(source)] = source` for contiguous float32, unchecked.

As a short loop, LLVM unrolls this before it can vectorise it, and copies one sample at a time.
"""


def _wipe(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.memset(builder, arguments[0], cgutils.intp_t(record.size), 0)
        return context.get_dummy_value()

    return numba.types.void(record), emit


wipe = intrinsic(_wipe)
"""Inside a kernel, set every byte of a record to zero."""
