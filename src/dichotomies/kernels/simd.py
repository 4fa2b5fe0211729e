"""Short vectors for numba, which LLVM maps to whatever vector registers the processor has.

numba's own loop vectoriser loses about two thirds of the speed on the short loops of the node
learners. Vectors support + − * /, with each other and with scalars. Positions are flat indices
into C-contiguous arrays, or from a pointer, and are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from dichotomies.kernels.jit import inner

I32 = ir.IntType(32)
Pointer = Any  # what `at` returns


def aligned(array: np.ndarray, dtype: Any) -> np.ndarray:
    """A C-contiguous copy that starts on a cache line, so that no vector straddles two."""
    size = array.size * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    result = raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(array.shape)
    result[...] = array
    return result


class Lanes(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, lanes: Lanes) -> Any:
    data = arguments[0]
    if isinstance(signature.args[0], types.Array):
        data = context.make_array(signature.args[0])(context, builder, data).data
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [index]), context.get_value_type(lanes).as_pointer())


@intrinsic
def at(_: Any, array: Any, index: Any) -> Any:
    """A pointer to a position. It is indexed like a flat array, and compiles far more quickly."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments, Lanes(array.dtype, 1))
        return builder.bitcast(pointer, context.get_value_type(signature.return_type))

    return types.CPointer(array.dtype)(array, index), generate


@intrinsic
def is_single(_: Any, array: Any) -> Any:
    """Whether it holds single precision. The branch that does not apply is left out."""
    answer = array.dtype == types.float32
    return types.boolean(array), lambda context, *_: context.get_constant(types.boolean, answer)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, width: Any) -> Any:
    lanes = Lanes(array.dtype, width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments, lanes)
        return builder.load(pointer, align=1, typ=context.get_value_type(lanes))

    return lanes(array, index, width), generate


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _pointer(context, builder, signature, arguments, lanes)
        builder.store(arguments[2], pointer, align=1)

    return (types.void(array, index, lanes), generate) if array.dtype == lanes.dtype else None


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring a position into the cache. It may lie beyond the array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _pointer(context, builder, signature, arguments, Lanes(array.dtype, 1))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, I32, I32, I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(pointer, cgutils.voidptr_t)
        builder.call(function, [address, I32(0), I32(3), I32(1)])

    return types.void(array, index), generate


@intrinsic(prefer_literal=True)
def zeros(_: Any, like: Any, width: Any) -> Any:
    lanes = Lanes(like.dtype, width.literal_value)
    return lanes(like, width), lambda context, *_: context.get_value_type(lanes)(None)


def _operation(emit: Callable[..., Any], kinds: tuple[Any, ...], result: Any = None) -> Any:
    """An intrinsic's signature and code, with scalar arguments repeated in every lane."""
    lanes = next(kind for kind in kinds if isinstance(kind, Lanes))

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        def spread(value: Any, kind: Any) -> Any:
            if kind == lanes:
                return value
            empty = context.get_value_type(lanes)(None)
            scalar = context.cast(builder, value, kind, lanes.dtype)
            first = builder.insert_element(empty, scalar, I32(0))
            return builder.shuffle_vector(first, empty, ir.VectorType(I32, lanes.width)(None))

        return emit(builder, *map(spread, arguments, kinds))

    return (result or lanes)(*kinds), generate


def _define(symbol: Any, for_floats: str, for_integers: str) -> None:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        if isinstance(a.type.element, ir.IntType):
            return getattr(builder, for_integers)(a, b)
        return getattr(builder, for_floats)(a, b, flags=["contract"])

    # Not `overload`, which would compile a function for each pair of types.
    @type_callable(symbol)
    def _(context: Any) -> Any:
        return lambda a, b: next((kind for kind in (a, b) if isinstance(kind, Lanes)), None)

    @lower_builtin(symbol, Lanes, Lanes)
    @lower_builtin(symbol, Lanes, types.Number)
    @lower_builtin(symbol, types.Number, Lanes)
    def _(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _operation(emit, signature.args)[1](context, builder, signature, arguments)


_define(operator.add, "fadd", "add")
_define(operator.sub, "fsub", "sub")
_define(operator.mul, "fmul", "mul")
_define(operator.truediv, "fdiv", "udiv")


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _operation(emit, (a, b, then, otherwise))


@intrinsic
def less_bits(_: Any, a: Any, b: Any) -> Any:
    """An integer whose bit i says whether a < b in lane i."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(a.type.count))
        return builder.zext(bits, ir.IntType(64))

    return _operation(emit, (a, b), types.int64)


@intrinsic
def bytes_of(_: Any, bits: Any) -> Any:
    """A byte for each of an integer's bits: 1 where it is set, and 0 elsewhere."""
    lanes = Lanes(types.uint8, bits.bitwidth)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        flags = builder.bitcast(values[0], ir.VectorType(ir.IntType(1), lanes.width))
        return builder.zext(flags, context.get_value_type(lanes))

    return lanes(bits), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    return bits(bits), lambda _, builder, __, values: builder.cttz(values[0], cgutils.true_bit)


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(word), lambda _, builder, __, values: builder.ctpop(values[0])


def _fold(builder: Any, value: Any, combine: Callable[[Any, Any], Any]) -> Any:
    while half := value.type.count // 2:
        masks = [ir.VectorType(I32, half)(list(range(at, at + half))) for at in (0, half)]
        value = combine(*(builder.shuffle_vector(value, value, mask) for mask in masks))
    return builder.extract_element(value, I32(0))


@intrinsic
def total(_: Any, a: Any) -> Any:
    return _operation(lambda builder, a: _fold(builder, a, builder.fadd), (a,), a.dtype)


@intrinsic
def largest(_: Any, a: Any) -> Any:
    def emit(builder: Any, a: Any) -> Any:
        return _fold(builder, a, lambda x, y: builder.select(builder.fcmp_ordered("<", x, y), y, x))

    return _operation(emit, (a,), a.dtype)


@intrinsic
def widen(_: Any, a: Any, like: Any) -> Any:
    """Bytes or floats, as the floats that the array `like` holds."""
    lanes = Lanes(like.dtype, a.width)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        convert = builder.uitofp if isinstance(a.dtype, types.Integer) else builder.fpext
        return convert(values[0], context.get_value_type(lanes))

    return lanes(a, like), generate


@intrinsic
def split_power(_: Any, x: Any) -> Any:
    """2ᵏ and x − k, where k is the whole number nearest to x and lies within the exponent range."""
    size = x.dtype.bitwidth
    mantissa, bias = (23, 127) if size == 32 else (52, 1023)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floats, integers = values[0].type, ir.VectorType(ir.IntType(size), x.width)
        shift = floats([float(2**mantissa + bias)] * x.width)  # adding it rounds to a whole number
        shifted = builder.fadd(values[0], shift)
        power = builder.shl(builder.bitcast(shifted, integers), integers([mantissa] * x.width))
        rest = builder.fsub(values[0], builder.fsub(shifted, shift))
        parts = [builder.bitcast(power, floats), rest]
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(x, 2)(x), generate


@intrinsic
def as_written(_: Any) -> Any:
    """Keep LLVM from unrolling and vectorising the caller's loops, which takes it long."""

    def generate(context: Any, builder: Any, *_: Any) -> None:
        builder.function.attributes.add("optsize")

    return types.void(), generate


@inner(forceinline=True)
def decay(z: Any, like: Any) -> Any:
    """exp(−|z|) to 13 digits, or to 7 in the single precision of the array `like`."""
    x, floor = if_less(z, 0 - z, z, 0 - z), -45.0 if is_single(like) else -200.0
    power, r = split_power(if_less(x, floor, floor, x) * 1.4426950408889634)
    r = r * 0.6931471805599453
    tail = if_less(r, r, r, 1 / 720)  # that number in every lane
    if not is_single(like):
        tail = tail + r * (1 / 5040 + r * (1 / 40320 + r * (1 / 362880 + r * (1 / 3628800))))
    series = 1 + r * (1 + r * (0.5 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * tail)))))
    return power * series
