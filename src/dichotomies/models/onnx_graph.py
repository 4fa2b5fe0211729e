"""A short way to write ONNX graphs."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

OPSETS = {"": 17, "ai.onnx.ml": 3}
ML = "ai.onnx.ml"
MOST_VALUES = 200_000_000  # in all constants; a model's file may have 2 GB
BLOCK_VALUES = 2**18  # in the largest array of a block of rows, so that it stays in the cache

Name = str  # of a tensor in the graph


def declared(name: Name, dtype: DTypeLike, shape: Sequence[int | None] | None) -> ValueInfoProto:
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, kind, shape)


def _looks_like_one(factor: Any) -> bool:
    """onnxruntime drops a single factor that is 1 in float32, even among doubles."""
    return (
        not isinstance(factor, str) and np.size(factor) == 1 and factor != 1 == np.float32(factor)
    )


class Graph:
    """`graph.Add(a, b)` adds that operator, and names its output. Arrays become constants."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.numbers, self.values = count(), 0

    def new_name(self) -> Name:
        return f"dichotomies/{next(self.numbers)}"

    def check_room(self, values: int) -> None:
        if self.values + values > MOST_VALUES:
            raise ValueError(
                f"The model is too large to export: it needs over {MOST_VALUES:,} values."
            )

    def constant(self, value: ArrayLike) -> Name:
        self.check_room((array := np.asarray(value)).size)
        self.values += array.size
        self.constants.append(numpy_helper.from_array(array, name := self.new_name()))
        return name

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        def add(*given: ArrayLike, outputs: int = 1, **attributes: Any) -> Name | list[Name]:
            if operator in ("Mul", "Div") and _looks_like_one(factor := given[1]):
                return add(add(given[0], np.multiply(factor, 2)), 0.5)
            inputs = [each if isinstance(each, str) else self.constant(each) for each in given]
            names = [self.new_name() for _ in range(outputs)]
            self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
            return names[0] if outputs == 1 else names

        return add

    def cast(self, x: Name, dtype: DTypeLike) -> Name:
        return self.Cast(x, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def take(self, flat: ArrayLike, places: Name) -> Name:
        """`flat[places]`, for vectors. Gather would copy the values one call at a time."""
        return self.GatherElements(flat, places)

    def count(self, x: Name) -> Name:
        """The length of the first axis, as a scalar."""
        return self.Gather(self.Shape(x), 0)

    def unless(self, x: Name, is_bad: Name, message: str) -> Name:
        """`x`, but the runtime fails with the message if any of `is_bad` is true."""
        bad = self.ReduceSum(self.cast(is_bad, np.int64), keepdims=0)
        zero = self.Gather([0], bad, name=f"{message} ({next(self.numbers)})")
        return self.Reshape(x, self.Add(self.Shape(x), zero), allowzero=1)

    def finite(self, x: Name, width: int, dtype: DTypeLike) -> Name:
        nothing = self.MatMul(x, np.zeros((width, 1), dtype))  # or NaN, without a copy of x
        return self.unless(x, self.IsNaN(nothing), "A row holds NaN or infinity")

    def _body(self, build: Callable[[Name, Name], tuple[list[Any], list[Any]]]) -> Any:
        """A Loop's graph. `build` returns the declared states, and all that a turn puts out."""
        outer, self.nodes = self.nodes, []
        turn, goes_on = declared(self.new_name(), int, []), declared(self.new_name(), bool, [])
        states, outputs = build(turn.name, goes_on.name)
        body = helper.make_graph(self.nodes, "body", [turn, goes_on, *states], outputs)
        self.nodes = outer
        return body

    def repeat(self, start: Name, step: Callable[[Name], Name]) -> Name:
        """Apply `step` to a vector of whole numbers until it changes none. None may shrink."""

        def build(turn: Name, goes_on: Name) -> tuple[list[Any], list[Any]]:
            after = step(before := self.new_name())
            moved = self.Greater(self.ReduceSum(self.Sub(after, before), keepdims=0), 0)
            return [declared(before, int, [None])], [
                declared(moved, bool, []),
                declared(after, int, [None]),
            ]

        return self.Loop("", True, start, body=self._body(build))

    def in_blocks(
        self, function: Callable[..., Name], matrices: list[Name], width: int, values_a_row: int
    ) -> Name:
        """`function` of a few rows of each matrix at a time, which bounds the memory.

        It gives `width` doubles for each row, and never sees an empty block.
        """
        # Products of matrices are slow below 16 rows, which is worth larger blocks up to a point.
        most = max(BLOCK_VALUES // values_a_row, min(16 * BLOCK_VALUES // values_a_row, 16), 1)
        rows = self.count(matrices[0])
        blocks = self.Div(self.Add(rows, most - 1), most)
        size = self.Div(self.Add(rows, self.Sub(blocks, 1)), self.Max(blocks, 1))

        def build(turn: Name, goes_on: Name) -> tuple[list[Any], list[Any]]:
            start = self.Mul(turn, size)
            # Blocks must be of one size, so the last repeats the last row.
            taken = self.Min(self.Range(start, self.Add(start, size), 1), self.Sub(rows, 1))
            result = function(*(self.Gather(matrix, taken) for matrix in matrices))
            return [], [
                declared(self.Identity(goes_on), bool, []),
                declared(result, float, [None, width]),
            ]

        whole = self.Reshape(self.Loop(blocks, True, body=self._body(build)), [-1, width])
        return self.Slice(whole, [0], self.Unsqueeze(rows, [0]))

    def model(
        self, inputs: list[ValueInfoProto], outputs: dict[Name, ValueInfoProto]
    ) -> ModelProto:
        self.nodes += [helper.make_node("Identity", [x], [to.name]) for x, to in outputs.items()]
        graph = helper.make_graph(
            self.nodes, "dichotomies", inputs, [*outputs.values()], self.constants
        )
        opsets = [helper.make_opsetid(*pair) for pair in OPSETS.items()]
        return helper.make_model_gen_version(
            graph, opset_imports=opsets, producer_name="dichotomies"
        )
