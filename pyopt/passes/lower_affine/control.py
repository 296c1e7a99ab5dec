"""Turns affine loops and conditionals into those of the scf dialect. Their regions move to the new ops."""

from pyopt.dialects import affine, arith, scf
from pyopt.dialects.arith.reductions import ATOMIC_KINDS, neutral_element
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import AnyFloat, IntegerOrIndex
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type, i1
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions.affine import expand_expr, expand_extremum


def lower_for(builder: Builder, op: affine.For) -> Op:
    lower = expand_extremum(builder, op.lower, is_max=True)
    upper = expand_extremum(builder, op.upper, is_max=False)
    step = builder.constant(op.step)
    return builder.add(scf.For(lower, upper, step, op.inits, outputs=op.result_types, body=_with_scf_yield(op.body)))


def lower_if(builder: Builder, op: affine.If) -> Op:
    zero, holds = builder.constant(0), None
    for constraint, is_equality in zip(op.condition.constraints, op.condition.equalities, strict=True):
        value = expand_expr(builder, constraint, op.constraints)
        test = builder.value(arith.CmpI(value, zero, predicate="eq" if is_equality else "sge"))
        holds = builder.value(arith.AndI(holds, test)) if holds else test
    then, otherwise = _with_scf_yield(op.then), _with_scf_yield(op.otherwise)
    condition = holds or builder.constant(1, i1)
    return builder.add(scf.If(condition, outputs=op.result_types, then=then, otherwise=otherwise))


def _with_scf_yield(region: Region) -> Region:
    for block in region.blocks:
        _replace_terminator(block, scf.Yield(block.terminator.operands))
    return region.take()


def _replace_terminator(block: Block, new: Op) -> None:
    old = block.terminator
    Rewriter(old).add(new)
    Rewriter().erase(old)


def lower_parallel(builder: Builder, op: affine.Parallel) -> Op:
    lower, upper = list[Value](), list[Value]()
    for low, high in zip(op.lower_by_axis, op.upper_by_axis, strict=True):
        lower.append(expand_extremum(builder, low, is_max=True))
        upper.append(expand_extremum(builder, high, is_max=False))
    steps = [builder.constant(step) for step in op.steps]
    if not steps:  # one trip, but scf.parallel needs an axis
        lower, upper = [builder.constant(0)], [builder.constant(1)]
        steps = upper
        op.body.entry.add_argument(steps[0].type, op.location)
    inits, combiners = [], []
    for name, type in zip(op.reductions, op.result_types, strict=True):
        kind = _reducing_op(op, name, type)
        start = 0.0 if kind is arith.AddF else neutral_element(kind, type)  # mlir-opt starts a sum from +0
        inits.append(builder.constant(start, type))
        combiners.append(_combiner(kind, type, op))
    _replace_terminator(op.body.entry, scf.Reduce(op.body.entry.terminator.operands, reductions=combiners))
    return builder.add(scf.Parallel(lower, upper, steps, inits, outputs=op.result_types, body=op.body.take()))


def _reducing_op(op: Op, name: str, scalar: Type) -> type[Op]:
    suitable = AnyFloat if name.endswith("f") else IntegerOrIndex
    if name not in ATOMIC_KINDS or not suitable.accepts(scalar):
        raise op.error(f"can't be lowered: arith has no reduction '{name}' of '{scalar}'")
    return ATOMIC_KINDS[name]


def _combiner(kind: type[Op], scalar: Type, op: Op) -> Region:
    block = Block([scalar, scalar], op.location)
    builder = Builder(block, location=op.location)
    builder.add(scf.ReduceReturn(builder.value(kind(*block.arguments))))
    return Region(block)
