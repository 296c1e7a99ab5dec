"""Runs the scalar ops of a payload across lanes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.shapes import Dim, dims_of, rank_of, vector_of
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.speculation import can_run_early
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike, Elementwise
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type
from pyopt.rewrite.folding import add_folded
from pyopt.transforms.accumulations import accumulation_of


def is_lane(type: Type) -> bool:
    return isinstance(type, FloatType | IndexType) or (isinstance(type, IntegerType) and type.width > 0)


def has_zero(type: Type) -> bool:
    """Whether arith has constants of the type to pad with. It has no signed or unsigned ones."""
    return is_lane(type) and not (isinstance(type, IntegerType) and type.signedness)


def can_widen(op: Op) -> bool:
    is_simple = op.has(ConstantLike) or (op.has(Elementwise) and has_no_effects(op))
    return is_simple and all(map(is_lane, op.operand_types + op.result_types))


def spread(builder: Builder, value: Value, dims: Sequence[Dim]) -> Value:
    type = vector_of(dims, value.type.scalar)
    return value if value.type is type else add_folded(builder, vector.Broadcast(value, result=type))


class Widener:
    """Maps the scalars of a payload to vectors. What is the same in all lanes stays a scalar for as long as it can.

    `mask` builds the mask of the lanes that count, if not all do.
    """

    def __init__(self, builder: Builder, dims: Sequence[Dim], mask: Callable[[], Value | None] = lambda: None) -> None:
        self.builder, self.dims, self._mask = builder, dims, mask
        self._vectors: dict[Value, Value] = {}

    def __getitem__(self, scalar: Value) -> Value:
        return self._vectors.get(scalar, scalar)

    def __setitem__(self, scalar: Value, lanes: Value) -> None:
        self._vectors[scalar] = lanes

    def full(self, scalar: Value) -> Value:
        return spread(self.builder, self[scalar], self.dims)

    def widen(self, op: Op) -> None:
        """Emits an op that passes `can_widen`."""
        operands = [self[operand] for operand in op.operands]
        if not can_run_early(op) and (mask := self._mask()):
            operands = [self._harmless(operand, mask) for operand in op.operands]
        self._vectors.update(zip(op.results, emit_across(self.builder, op, operands), strict=True))

    def _harmless(self, scalar: Value, mask: Value) -> Value:
        """A division must not see the lanes that are masked off, which may hold 0."""
        lanes = self.full(scalar)
        return self.builder.value(arith.Select(mask, lanes, self.builder.constant(1, lanes.type)))


def emit_across(builder: Builder, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    """Copies a scalar op to work on `operands`, in the shape of the one that has most dimensions."""
    types = list(op.result_types)
    if dims := dims_of(max((it.type for it in operands), key=rank_of, default=types[0])):
        operands, types = [spread(builder, it, dims) for it in operands], [vector_of(dims, type) for type in types]
    return builder.add(op.create(operands, types, op.attributes, location=op.location)).results


class Product(NamedTuple):
    """A term that is the product of the first two inputs, or just the first. Each is converted by a list of ops."""

    kind: str
    conversions: Sequence[Sequence[Op]]

    def convert(self, builder: Builder, position: int, lanes: Value) -> Value:
        for op in self.conversions[position]:
            (lanes,) = emit_across(builder, op, [lanes])
        return lanes


def product_in(payload: Block) -> Product | None:
    """What a payload with two inputs adds to its one output, if that is all it does."""
    if len(payload.arguments) != 3 or len(payload.terminator.operands) != 1:
        return None
    found = accumulation_of(payload, payload.arguments[2], payload.terminator.operands[0])
    if not found or not all(map(can_widen, payload.ops[:-1])):
        return None
    maker = found.term.owner
    is_conjunction = isinstance(maker, arith.AndI) and found.term.type is IntegerType(1)
    is_product = is_conjunction or isinstance(maker, arith.MulI | arith.MulF)
    factors = maker.operands if is_product and isinstance(maker, Op) else [found.term]
    chains = dict(_conversions(payload, factor) for factor in factors)
    inputs = payload.arguments[: len(factors)]
    return Product(found.kind, [chains[it] for it in inputs]) if chains.keys() == set(inputs) else None


def _conversions(payload: Block, value: Value) -> tuple[Value, list[Op]]:
    chain: list[Op] = []
    while isinstance(op := value.owner, Op) and op.block is payload and len(op.operands) == len(op.results) == 1:
        chain.insert(0, op)
        value = op.operands[0]
    return value, chain
