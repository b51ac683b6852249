"""What the callback needs and numba has no words for, at least without its allocator."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

WORD = ir.IntType(64)


def _record_at(_: Any, address: Any, dtype: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(dtype.dtype))

    return dtype.dtype(address, dtype), emit


def _array_at(_: Any, address: Any, dtype: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder)
        size = WORD(context.get_abi_sizeof(context.get_data_type(dtype.dtype)))
        data = builder.inttoptr(values[0], array.data.type)
        populate_array(array, data, [WORD(2**31)], [size], size, meminfo=None)
        return array._getvalue()

    return types.Array(dtype.dtype, 1, "C")(address, dtype), emit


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


def _fence(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.fence("release")
        return context.get_dummy_value()

    return types.void(), emit


record_at = intrinsic(_record_at)
"""`record_at(address, dtype)` is the record that lies there."""

array_at = intrinsic(_array_at)
"""`array_at(address, dtype)` is the array that begins there, of no particular length."""

call = intrinsic(_call)
"""`call(address, words)` calls the C function there with a tuple of 64-bit words."""

now_ns = intrinsic(_now_ns)
"""`now_ns(clock)` reads the clock that `system.native_clock` found."""

fence = intrinsic(_fence)
"""Whoever sees a write made after `fence()` also sees those made before it, on ARM too."""
