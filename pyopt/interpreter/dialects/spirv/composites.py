"""Constants, and the ops that move values into and out of vectors, arrays and structs."""

from collections.abc import Callable
from itertools import chain

from pyopt.dialects import spirv
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning, pure_meaning
from pyopt.interpreter.memory import aggregates
from pyopt.interpreter.values import Datum, constant_value
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType


def _scalars(op: Op, value: Attribute) -> list[Datum]:
    if isinstance(value, ArrayAttr):
        return [scalar for item in value.items for scalar in _scalars(op, item)]
    return aggregates.lanes(constant_value(op, value))


@pure_meaning
def constant(op: spirv.Constant) -> Callable[..., Datum]:
    value = aggregates.assembled(op, op.result.type, iter(_scalars(op, op.value)))
    return lambda: value


@meaning
def specialization_constant(op: spirv.ReferenceOf, frame: Frame) -> Datum:
    return default_value(frame.machine.symbols.lookup(op, op.spec_const), frame)


def default_value(constant: Op | None, frame: Frame) -> Datum:
    """Nobody specializes a constant here, so it has its default."""
    if isinstance(constant, spirv.SpecConstant):
        return constant_value(constant, constant.default_value)
    assert isinstance(constant, spirv.SpecConstantComposite)
    members = [default_value(frame.machine.symbols.lookup(constant, name), frame) for name in constant.constituents]
    type = constant.value_type
    return aggregates.assembled(constant, type, iter(members)) if isinstance(type, VectorType) else tuple(members)


@pure_meaning
def undefined(op: spirv.Undef) -> Callable[..., Datum]:
    value = aggregates.blank(op, op.result.type, "it has no value")
    return lambda: value


@pure_meaning
def construct(op: spirv.CompositeConstruct) -> Callable[..., Datum]:
    type = op.result.type
    if isinstance(type, VectorType):
        return lambda *parts: aggregates.assembled(op, type, chain(*map(aggregates.lanes, parts)))
    if aggregates.members_of(op, type) is None:
        raise Unsupported(op, f"has no meaning yet on '{type}'")
    return lambda *members: members


@pure_meaning
def extract(op: spirv.CompositeExtract) -> Callable[..., Datum]:
    return lambda composite: aggregates.extracted(composite, op.indices)


@pure_meaning
def insert(op: spirv.CompositeInsert) -> Callable[..., Datum]:
    return lambda value, composite: aggregates.inserted(composite, op.indices, value)


@pure_meaning
def extract_lane(op: spirv.VectorExtractDynamic) -> Callable[..., Datum]:
    return lambda vector, position: aggregates.extracted_lane(op, vector, position)


@pure_meaning
def insert_lane(op: spirv.VectorInsertDynamic) -> Callable[..., Datum]:
    return lambda vector, value, position: aggregates.inserted_lane(op, vector, value, position)


@pure_meaning
def shuffle(op: spirv.VectorShuffle) -> Callable[..., Datum]:
    return lambda first, second: aggregates.shuffled(op, first, second, op.components)


@pure_meaning
def select(op: spirv.Select) -> Callable[..., Datum]:
    return aggregates.selection(op)


@pure_meaning
def bitcast(op: spirv.Bitcast) -> Callable[..., Datum]:
    return lambda value: aggregates.same_bits(op, value, op.source.type, op.result.type)
