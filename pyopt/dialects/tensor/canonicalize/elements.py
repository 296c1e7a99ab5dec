"""Elements that are known from the op that made their tensor."""

from collections.abc import Sequence

from pyopt.dialects import arith, complex, tensor
from pyopt.dialects._shaped.sizes import cast_back
from pyopt.dialects.tensor.canonicalize.casts import more_static_source
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.effects import constant_of, has_no_effects, integer_of
from pyopt.ir.elements import DenseAttr, SparseAttr, number_attr, scalar_attr, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import ComplexType, ScalarType
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def extract_of_splat(op: tensor.Extract) -> Folded:
    return splat_of(constant_of(op.tensor))


@fold
def extract_of_insert(op: tensor.Extract) -> Value | None:
    insert, indices = op.tensor.owner, list(map(integer_of, op.indices))
    if isinstance(insert, tensor.Insert) and None not in indices and list(map(integer_of, insert.indices)) == indices:
        return insert.scalar
    return None


@fold
def extract_at_known_place(op: tensor.Extract) -> Folded:
    indices = [number for number in map(integer_of, op.indices) if number is not None]
    position = _row_major(indices, op.tensor.type)
    if position is None:
        return None
    if isinstance(op.tensor.owner, tensor.FromElements):
        return op.tensor.owner.elements[position]
    constant = constant_of(op.tensor) if isinstance(op.result.type, ScalarType) else None
    if isinstance(constant, SparseAttr) and isinstance(constant.values, DenseAttr):
        entry = _sparse_entry(constant.indices, indices)
        return number_attr(0, op.result.type) if entry is None else constant.values.at(entry)
    return constant.at(position) if isinstance(constant, DenseAttr) else None


def _row_major(indices: Sequence[int], type: TensorType) -> int | None:
    """The position of an element, if there is an index within the bounds for each dimension."""
    if len(indices) != type.rank or not type.is_static:
        return None
    position = 0
    for number, size in zip(indices, type.static_shape, strict=True):
        if not 0 <= number < size:
            return None
        position = position * size + number
    return position


def _sparse_entry(listed: DenseAttr, indices: Sequence[int]) -> int | None:
    rank = len(indices)
    numbers = listed.raw * rank if listed.is_splat else listed.raw
    rows = [list(numbers[start : start + rank]) for start in range(0, len(numbers), rank or 1)]
    return rows.index(list(indices)) if indices in rows else None


@canonicalization
def extract_of_complex_constant(op: tensor.Extract) -> Op | None:
    constant, type = constant_of(op.tensor), op.result.type
    if not (isinstance(constant, DenseAttr) and isinstance(type, ComplexType)):
        return None
    indices = [number for number in map(integer_of, op.indices) if number is not None]
    position = 0 if constant.is_splat else _row_major(indices, op.tensor.type)
    if position is None:
        return None
    parts = [scalar_attr(bits, type.element) for bits in constant.raw[2 * position : 2 * position + 2]]
    return complex.Constant(value=ArrayAttr(tuple(parts)), result=type)


@canonicalization
def extract_of_cast(op: tensor.Extract) -> Op | None:
    match op.tensor.owner:
        case tensor.Cast(source=source) if isinstance(source.type, TensorType):
            return tensor.Extract(source, op.indices)
    return None


@canonicalization
def extract_of_index_cast(op: tensor.Extract, rewriter: Rewriter) -> Op | None:
    cast = op.tensor.owner
    if not (isinstance(cast, arith.IndexCast) and isinstance(cast.operands[0].type, TensorType)):
        return None
    return arith.IndexCast(rewriter.value(tensor.Extract(cast.operands[0], op.indices)), result=op.result.type)


@canonicalization
def extract_of_generate(op: tensor.Extract, rewriter: Rewriter) -> Value | None:
    """The body runs later than it did, so it may not even read memory."""
    generate = op.tensor.owner
    if not (isinstance(generate, tensor.Generate) and has_no_effects(generate)):
        return None
    return rewriter.inline_body(generate.body.clone().entry, op.indices)[0]


@fold
def insert_into_same_splat(op: tensor.Insert) -> Value | None:
    scalar = constant_of(op.scalar)
    return op.dest if scalar and scalar is splat_of(constant_of(op.dest)) else None


@canonicalization
def insert_into_cast(op: tensor.Insert, rewriter: Rewriter) -> Value | None:
    dest = more_static_source(op.dest)
    return cast_back(rewriter, tensor.Insert(op.scalar, dest, op.indices), op) if dest else None


@fold
def part_of_splat(op: tensor.Gather | tensor.ExtractSlice | tensor.Reshape) -> Folded:
    constant, type = constant_of(op.source), op.result.type
    if isinstance(constant, DenseAttr) and constant.is_splat and isinstance(type, TensorType) and type.is_static:
        return DenseAttr(type, constant.contents if type.element_count else ())
    return None
