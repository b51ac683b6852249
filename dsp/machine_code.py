"""Kernels as machine code: compiled once by numba, and from then on loaded by llvmlite alone."""

import ctypes
import gc
import operator
import sys
import threading
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from .. import PossiblesError
from .cache import cache_path, read_cached, write_cached

KEPT_FILES = 8  # of a family: checkouts, and computers that share a home, keep their own

Kind = type[int] | tuple[Any, int]
"""Of an argument: a 64-bit integer, or the dtype and dimensions of a contiguous array."""

_fences: list[Callable[[], None]] = []


def fence() -> None:
    """Keep this thread's reads and writes from crossing this line, as ARM would let them.

    A process that only follows the rings loads no machine code. There a lock does it: nothing
    sinks below a release or rises above an acquire, and ARM keeps the two in that order.
    """
    if _fences:
        _fences[0]()
    else:
        with (lock := threading.Lock()):
            lock.release()
            lock.acquire()


class Family:
    """The kernels of one module, which are compiled together from these `sources`."""

    def __init__(self, module: str, sources: Iterable[Path]) -> None:
        self.module, self._sources = module, sorted(sources)
        self._engine: Any = None
        self._lock = threading.RLock()

    def kernel(self, *kinds: Kind, **options: Any) -> Callable[[Callable[..., Any]], "Kernel"]:
        """Declare a function that can be called from outside. `options` are numba's."""
        return lambda function: Kernel(self, function, kinds, options)

    def is_compiled(self) -> bool:
        return bool(self._engine or read_cached(self.path))

    def load(self, run: Callable[..., bytes] = operator.call) -> None:
        """Be ready for calls. Code that is missing or damaged comes of `run(function, *args)`."""
        with self._lock:
            if not self._engine:
                if code := read_cached(self.path):
                    self._engine = _link(code)
                else:
                    self.adopt(run(compile_family, self.module))

    def adopt(self, code: bytes) -> None:
        """Use what `compile_family` returned, and store it if the cache can be written."""
        with self._lock:
            self._engine = self._engine or _link(code)
            write_cached(self.path, code, KEPT_FILES)

    def address(self, name: str) -> int:
        """Of a kernel, as a C function."""
        self.load()
        return int(self._engine.get_function_address(name))

    def function(self, name: str, words: int) -> Callable[..., int]:
        """A kernel that takes that many integers. Calling it frees the GIL."""
        return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * words)(self.address(name))

    @cached_property
    def path(self) -> Path:
        specs = [find_spec(library) for library in ("numba", "llvmlite")]
        versions = [Path(s.origin).with_name("_version.py") for s in specs if s and s.origin]
        tools = [Path(__file__).with_stem(stem) for stem in ("compiler", "jit", "machine_code")]
        facts = sys.version, np.__version__, _processor()
        return cache_path(f"kernels/{self.module}", facts, [*self._sources, *tools, *versions])


@dataclass(frozen=True)
class Kernel:
    """In C, one of integers alone takes them as they are, and returns one.

    One with arrays takes a pointer to a list of words, with each array as its `PyArrayObject *`.
    """

    family: Family
    source: Callable[..., Any]
    kinds: tuple[Kind, ...]
    options: dict[str, Any]

    def __call__(self, *arguments: Any) -> None:
        """Run one that takes arrays, free of the GIL."""
        words = array("q")
        for value, kind in zip(arguments, self.kinds, strict=True):
            if kind is int:
                words.append(value)
            elif isinstance(value, np.ndarray) and _kind_of(value) == kind:
                words.append(id(value))  # asking NumPy for the address costs more than most calls
            else:
                raise TypeError(f"{self.source.__name__} needs a contiguous array of {kind}")
        self._function(words.buffer_info()[0])

    @cached_property
    def _function(self) -> Callable[..., int]:
        return self.family.function(self.source.__name__, 1)


def _kind_of(value: Any) -> Kind | None:
    return (value.dtype, value.ndim) if value.flags.c_contiguous else None


def compile_family(module: str) -> bytes:
    """An object file of the module's kernels. This imports numba, and holds the GIL for seconds."""
    was_collecting = gc.isenabled()
    gc.disable()  # the collector would search numba's many objects again and again, to no end
    try:
        from .compiler import compile_kernels

        kernels = [k for k in vars(import_module(module)).values() if isinstance(k, Kernel)]
        return compile_kernels([(k.source, k.kinds, k.options) for k in kernels], _target())
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        raise PossiblesError(  # Windows' Python comes without the C++ library that numba needs
            f"the compiler cannot start ({error}); install Microsoft's Visual C++ Redistributable"
        ) from error
    finally:
        if was_collecting:
            gc.enable()


@cache
def _processor() -> tuple[str, str, str]:
    import llvmlite.binding as llvm

    features = ""
    with suppress(RuntimeError):  # where LLVM cannot list them, the processor's name implies them
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = _processor()
    reloc = "static" if triple.startswith("x86") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(cpu, features, 3, reloc, jit=True)


def _link(code: bytes) -> Any:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    # This keeps the GIL, and keeps the engine for good: a device may call it up to the very exit.
    _fences.append(ctypes.PYFUNCTYPE(None)(engine.get_function_address("fence")))
    vars(_fences[-1])["engine"] = engine
    return engine
