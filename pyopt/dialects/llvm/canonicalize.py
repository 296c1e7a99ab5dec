"""Folds of the llvm dialect."""

from collections.abc import Sequence
from math import prod

from pyopt.dialects import llvm
from pyopt.ir.attributes import ArrayAttr, Attribute, IntegerAttr
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr, SparseAttr, number_attr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, ScalarType, Type
from pyopt.rewrite.folding import Folded, fold, skip_inner_cast


def _integer(value: Value) -> IntegerAttr | None:
    """A scalar constant in the value's own type, which its attribute needn't have."""
    constant = IntegerAttr(0) if isinstance(value.owner, llvm.Zero) else constant_of(value)
    if isinstance(constant, IntegerAttr) and isinstance(value.type, IntegerType):
        return IntegerAttr(constant.value, value.type)
    return None


@fold
def extract_of_extract(op: llvm.ExtractValue) -> Op | None:
    if not isinstance(outer := op.container.owner, llvm.ExtractValue) or outer is op:
        return None
    op.position, op.container = outer.position + op.position, outer.container
    return op


@fold
def extract_of_constant(op: llvm.ExtractValue) -> Attribute | None:
    constant = constant_of(op.container)
    if isinstance(constant, llvm.PlaceholderAttr):
        return constant
    if isinstance(constant, DenseAttr | SparseAttr):
        is_scalar = isinstance(op.result.type, ScalarType) and isinstance(constant.type.element, ScalarType)
        return _element(constant, op.container.type, op.position) if is_scalar else None
    for step in op.position:
        constant = constant.items[step] if isinstance(constant, ArrayAttr) else None
    return constant


def _element(constant: DenseAttr | SparseAttr, array: Type, position: Sequence[int]) -> Attribute | None:
    """The arrays may be nested otherwise than the constant's dimensions, so the elements are counted in order."""
    offset = 0
    for step in position:
        if not isinstance(array, llvm.ArrayType):
            return None
        offset, array = offset * array.size + step, array.element
    if isinstance(constant, DenseAttr):
        return constant.at(offset)
    shape, indices, values = constant.type.static_shape, constant.indices.expanded(), constant.values
    wanted = tuple(offset // prod(shape[dimension + 1 :]) % size for dimension, size in enumerate(shape))
    for row in range(values.type.element_count):
        if tuple(indices[row * len(shape) : (row + 1) * len(shape)]) == wanted:
            return values.at(row) if isinstance(values, DenseAttr) else None
    return number_attr(0, constant.type.element)


@fold
def extract_of_insert(op: llvm.ExtractValue) -> Folded:
    """Looks past insertions elsewhere, up to one that overlaps the member."""
    container, position = op.container, op.position
    seen = set()
    while isinstance(insert := container.owner, llvm.InsertValue):
        if insert in seen:  # ops in a graph region may form a ring
            return None
        seen.add(insert)
        shared = min(len(position), len(insert.position))
        if insert.position == position:
            return insert.value
        if insert.position == position[:shared]:
            op.set_operand(0, insert.value)
            op.position = position[shared:]
            return op
        if insert.position[:shared] == position[:shared]:
            break
        container = insert.container
    if container is op.container:
        return None
    op.container = container
    return op


@fold
def cast_to_own_type(op: llvm.Bitcast | llvm.AddrSpaceCast) -> Folded:
    """A chain of casts of one kind is a single cast."""
    if op.source.type is op.result.type:
        return op.source
    inner = op.source.owner
    if not isinstance(inner, type(op)) or inner is op:
        return None
    return skip_inner_cast(op, inner)


def _simplest(step: Value | int) -> Value | int:
    """A step as a number, if it is a constant within the 29 bits that mlir-opt keeps in the op."""
    constant = None if isinstance(step, int) else _integer(step)
    return constant.signed if constant and -(1 << 28) <= constant.signed < 1 << 28 else step


@fold
def step_of_zero(op: llvm.GetElementPtr) -> Value | None:
    if op.base.type is not op.result.type or len(op.indices) != 1:
        return None
    return op.base if _simplest(op.indices[0]) == 0 else None


@fold
def constant_steps(op: llvm.GetElementPtr) -> Op | None:
    """Small constants move into the op."""
    steps = [_simplest(step) for step in op.indices]
    if op.static_indices is None or steps == op.indices:
        return None
    op.indices = steps
    return op


@fold
def extend_constant(op: llvm.ZExt) -> Attribute | None:
    constant = _integer(op.source)
    return number_attr(constant.unsigned, op.result.type) if constant else None


@fold
def combine_constants(op: llvm.Shl | llvm.Or) -> Attribute | None:
    lhs, rhs = _integer(op.lhs), _integer(op.rhs)
    if not (lhs and rhs):
        return None
    if isinstance(op, llvm.Or):
        return IntegerAttr(lhs.value | rhs.value, lhs.type)
    return IntegerAttr(lhs.value << rhs.unsigned, lhs.type) if rhs.unsigned < lhs.type.bit_width else None


@fold
def known_equality(op: llvm.ICmp) -> Folded:
    """A value equals itself, and a stack slot is never null."""
    if op.predicate not in ("eq", "ne"):
        return None
    if op.lhs is op.rhs:
        return number_attr(op.predicate == "eq", op.result.type)
    if isinstance(op.lhs.owner, llvm.Zero) and isinstance(op.rhs.owner, llvm.Alloca):
        op.set_operands(op.operands[::-1])
    if isinstance(op.lhs.owner, llvm.Alloca) and isinstance(op.rhs.owner, llvm.Zero):
        return number_attr(op.predicate == "ne", op.result.type)
    return None


@fold
def shuffle_of_one_lane(op: llvm.ShuffleVector) -> Value | None:
    is_single = op.first.type is VectorType((1,), op.first.type.element)
    return op.first if is_single and op.mask == (0,) else None
