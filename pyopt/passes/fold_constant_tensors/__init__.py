"""Computes at compile time the ops that depend only on constants, such as the transposition of a model's weights.

    %weights = arith.constant dense_resource<weights> : tensor<64x32xf32>
    %transposed = linalg.transpose ins(%weights : ...) outs(%empty : tensor<32x64xf32>) permutation = [1, 0]
    %epsilon = arith.truncf %wide_epsilon : f64 to f32

becomes

    %transposed = arith.constant dense<"0x..."> : tensor<32x64xf32>
    %epsilon = arith.constant 9.99999974E-6 : f32

Unlike a fold, it also takes casts and functions that round, and gives what the interpreter gives. An op stays if its
result is much larger than the constants behind it, if it takes long, or if it is undefined or fails an assertion. So
does a transposition of a constant that has other uses, and any other op that only moves elements, since a kernel gets
those for free.
"""

import importlib
from collections.abc import Sequence
from typing import Annotated

from pyopt.dialects import arith as arith
from pyopt.dialects import func
from pyopt.dialects.arith.arithmetic import PoisonResult, UndefinedBehaviour, scalar_function, to_number, to_raw
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.effects import constant_of, is_dead
from pyopt.ir.elements import DenseAttr as DenseAttr
from pyopt.ir.elements import Resource as Resource
from pyopt.ir.elements import raw_value, scalar_attr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.traits import Elementwise
from pyopt.ir.types import ScalarType
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.constants import transposed
from pyopt.transforms.kernels.fusion import is_splat, is_tensor
from pyopt.transforms.kernels.nests import Nest, Nests
from pyopt.transforms.kernels.rearrangements import is_rearrangement

_SMALL = 2**14  # elements of a result that may be larger than its sources


@define_pass(title="FoldConstantTensorsPass")
def fold_constant_tensors(root: Op, *, transpose: Annotated[bool, "Also transpose constants."] = True) -> bool:
    folder = _Folder(transpose)
    for function in root.walk(func.Func):
        for op in function.body.walk():
            folder.fold_scalar(op)
        for op in [op for block in function.body.blocks for op in block]:
            folder.fold_tensors(op)
    for op in reversed(root.walk()) if folder.has_changed else ():
        if op.results and not op.is_used and is_dead(op):
            Rewriter(op).erase(op)
    return folder.has_changed


def _inputs_of(op: Op) -> list[Value]:
    return [*op.operands, *[value for region in op.regions for value in region.captured_values()]]


class _Folder:
    def __init__(self, transposes: bool) -> None:
        self.has_changed, self._nests = False, Nests()
        self._transposes = transposes
        self._deferred: dict[Op, int] = {}  # ops that only move constants, and the elements of those

    def fold_scalar(self, op: Op) -> None:
        if not (op.has(Elementwise) and len(op.results) == 1 and isinstance(type := op.result.type, ScalarType)):
            return
        operands = [it for it in map(constant_of, op.operands) if isinstance(it, IntegerAttr | FloatAttr)]
        if len(operands) == len(op.operands) and (function := scalar_function(op)):
            try:
                number = function(*[to_number(raw_value(it), it.type) for it in operands])
            except (PoisonResult, UndefinedBehaviour):
                return
            self._replace(op, [scalar_attr(to_raw(number, type), type)])

    def fold_tensors(self, op: Op) -> None:
        if not (op.results and all(isinstance(it, TensorType) and it.is_static for it in op.result_types)):
            return
        inputs = _inputs_of(op)
        if constant_of(op.results[0]) or not all(constant_of(it) or it.owner in self._deferred for it in inputs):
            return
        nest, sizes = self._nests[op], [self._size_behind(value) for value in dict.fromkeys(inputs)]
        if self._transposes and nest and nest.is_free and (constant := self._transposition(nest)):
            self._replace(op, [constant])
        elif is_rearrangement(op) or (nest and nest.is_free):
            self._deferred[op] = sum(sizes)
        elif nest and _element_count(op.results[0]) <= max(sum(sizes), _SMALL):
            evaluation = importlib.import_module(f"{__name__}.evaluation")  # NumPy takes long to load
            if constants := evaluation.evaluate(self._with_deferred(op)):
                self._replace(op, constants)

    def _size_behind(self, value: Value) -> int:
        if isinstance(value.owner, Op) and value.owner in self._deferred:
            return self._deferred[value.owner]
        return _element_count(value) if is_tensor(value) and not is_splat(value) else 0

    def _transposition(self, nest: Nest) -> Attribute | None:
        op = nest.op
        if nest.read != [0] or len(op.operands) != 2 or nest.yielded[0] is not op.element_arguments[0]:
            return None
        source, (read, written) = op.inputs[0], nest.maps
        if not (read.is_permutation and written.is_permutation and source.sole_user and constant_of(source)):
            return None
        return transposed(constant_of(source), [read.results.index(loop) for loop in written.results])

    def _with_deferred(self, op: Op) -> list[Op]:
        """The op, after all that it depends on."""
        found, pending = {op: None}, [op]
        while pending:
            owners = [
                it.owner for it in _inputs_of(pending.pop()) if isinstance(it.owner, Op) and it.owner not in found
            ]
            found.update(dict.fromkeys(owners))
            pending += owners
        return sorted(
            found, key=lambda it: it.block.order(it) if it.parent is op.parent and it.operands + it.regions else -1
        )

    def _replace(self, op: Op, constants: Sequence[Attribute]) -> None:
        rewriter = Rewriter(op)
        rewriter.replace(op, [rewriter.constant(constant) for constant in constants])
        self.has_changed = True


def _element_count(value: Value) -> int:
    assert isinstance(value.type, TensorType)
    return value.type.element_count
