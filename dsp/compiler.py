"""Turns kernels into an object file that needs nothing but the C library. Imports numba."""

from collections.abc import Callable, Iterable
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.extending import intrinsic, register_jitable

from .jit import OPTIONS, WORD, emit_array

FENCE = "define void @fence() { fence seq_cst \n ret void }"
# Where NumPy's C interface has an array's `data` and `dimensions`, in words.
DATA, DIMENSIONS = object.__basicsize__ // 8, object.__basicsize__ // 8 + 2
RUNTIME = ("numba_", "NRT_", "Py", "_Py")  # what code calls in order to raise or allocate


def compile_kernels(kernels: Iterable[tuple[Any, Any, Any]], target: Any) -> bytes:
    """Each is a function, the kinds of its arguments and its options, as `Kernel` holds them."""
    module, names = llvm.parse_assembly(FENCE), {"fence"}
    module.triple, module.data_layout = llvm.get_process_triple(), str(target.target_data)
    for function, kinds, options in kernels:
        compiled = _c_function(function, kinds, OPTIONS | options)
        part = llvm.parse_assembly(compiled.inspect_llvm())
        part.get_function(compiled.native_name).name = function.__name__
        names.add(function.__name__)
        module.link_in(part)
    for value in [*module.functions, *module.global_variables]:
        if not value.is_declaration and value.name not in names:
            value.linkage = "internal"
    # Once nothing else can call them, LLVM sees that no stage fails, and drops the error paths.
    passes = llvm.create_new_module_pass_manager()
    passes.add_ipsccp_pass()
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options()))
    if needs := [value.name for value in module.functions if value.name.startswith(RUNTIME)]:
        raise TypeError(f"a kernel may neither raise nor allocate, but one calls {needs}")
    return bytes(target.emit_object(module))


def _c_function(function: Callable[..., Any], kinds: Any, options: dict[str, Any]) -> Any:
    word = numba.types.int64
    if all(kind is int for kind in kinds):
        return numba.cfunc(word(*[word] * len(kinds)), **options)(function)
    register_jitable(**options)(function)
    types = [
        word if kind is int else numba.types.Array(numba.from_dtype(kind[0]), kind[1], "C")
        for kind in kinds
    ]

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def read(address: Any, index: int) -> Any:
            words = builder.inttoptr(address, WORD.as_pointer())
            return builder.load(builder.gep(words, [WORD(index)]))

        def array(kind: Any, address: Any) -> Any:
            shape = [read(read(address, DIMENSIONS), axis) for axis in range(kind.ndim)]
            return emit_array(context, builder, kind, read(address, DATA), shape)

        arguments = [
            read(values[0], n) if kind is word else array(kind, read(values[0], n))
            for n, kind in enumerate(types)
        ]
        return context.make_tuple(builder, signature.return_type, arguments)

    unpack = intrinsic(lambda _, words: (numba.types.Tuple(types)(words), emit))

    def entry(words: Any) -> int:
        function(*unpack(words))
        return 0

    return numba.cfunc(word(word), **options)(entry)
