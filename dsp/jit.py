"""What kernels need and numba has no words for, at least without its allocator. Imports numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

WORD = ir.IntType(64)
OPTIONS = {
    "_nrt": False,  # no allocator
    "error_model": "numpy",
    # Sums may be reordered so that they vectorise, but NaN and infinity keep their meaning.
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
}


def stage(function: Function, **options: Any) -> Function:
    """Declare a function that kernels call. It cannot allocate, so it is safe for real time."""
    register_jitable(**OPTIONS | options, no_cfunc_wrapper=True)(function)
    return function


def inlined(function: Function) -> Function:
    """A stage of stages, pasted into its one caller. Else numba compiles them all again for it."""
    return cast(Function, njit(inline="always", **OPTIONS)(function))


def emit_array(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    """The contiguous array of that shape at that address."""
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(address, array.data.type)
    strides = [WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()


def _floats_at(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.float32)(address), emit


def _record_at(_: Any, address: Any, dtype: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.fence("acquire")
        return builder.inttoptr(values[0], context.get_value_type(dtype.dtype))

    return dtype.dtype(address, dtype), emit


def _array_at(_: Any, address: Any, dtype: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.fence("acquire")
        return emit_array(context, builder, signature.return_type, values[0], [WORD(2**31)])

    return types.Array(dtype.dtype, 1, "C")(address, dtype), emit


def _copy_into(_: Any, target: Any, start: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        to = context.make_array(target)(context, builder, values[0])
        of = context.make_array(source)(context, builder, values[2])
        cgutils.raw_memcpy(builder, builder.gep(to.data, [values[1]]), of.data, of.nitems, 4)

    return types.void(target, types.intp, source), emit


def _wipe(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.memset(builder, values[0], WORD(record.size), 0)

    return types.void(record), emit


def _emit_call(builder: Any, address: Any, arguments: list[Any]) -> Any:
    shape = ir.FunctionType(ir.IntType(32), [argument.type for argument in arguments])
    return builder.call(builder.inttoptr(address, shape.as_pointer()), arguments)


def _call(_: Any, address: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _emit_call(builder, values[0], cgutils.unpack_tuple(builder, values[1]))

    return types.int32(address, arguments), emit


def _now_ns(_: Any, clock: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = cgutils.alloca_once(builder, WORD)
        _emit_call(builder, values[0], [result, WORD(0)])
        return builder.load(result)

    return types.int64(clock), emit


def _exchange(_: Any, address: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = builder.inttoptr(values[0], WORD.as_pointer())
        return builder.atomic_rmw("xchg", word, values[1], "seq_cst")

    return types.int64(address, types.int64), emit


def _fence(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.fence("seq_cst")

    return types.void(), emit


floats_at = intrinsic(_floats_at)
"""`floats_at(address)` is a `float *`. A stage can index this, though it cannot call `carray`."""

record_at = intrinsic(_record_at)
"""`record_at(address, dtype)` is the record there, with all written before its address was."""

array_at = intrinsic(_array_at)
"""`array_at(address, dtype)` is likewise the array that begins there, of no particular length."""

copy_into = intrinsic(_copy_into)
"""`target[start : start + len(source)] = source` for contiguous float32, unchecked.

As a short loop, LLVM unrolls this before it can vectorise it, and copies one sample at a time.
"""

wipe = intrinsic(_wipe)
"""`wipe(record)` sets its every byte to zero."""

call = intrinsic(_call)
"""`call(address, words)` calls the C function there with a tuple of 64-bit words."""

now_ns = intrinsic(_now_ns)
"""`now_ns(clock)` calls a C function of the shape `f(int64 *ns, NULL)`."""

exchange = intrinsic(_exchange)
"""`exchange(address, value)` stores a word and returns the one before, in one atomic step."""

fence = intrinsic(_fence)
"""No read or write crosses `fence()`, on ARM either."""
