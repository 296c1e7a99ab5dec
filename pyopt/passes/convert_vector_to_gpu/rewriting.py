"""Replaces the vector ops of a plan with ops on matrices."""

from collections.abc import Mapping

from pyopt.dialects import gpu, vector
from pyopt.ir.effects import constant_of, is_dead
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.passes.convert_vector_to_gpu.plans import ELEMENTWISE, Layout, Plan, Source, layout_of
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.launches.uniformity import scope_of


def carry_out(plan: Plan) -> None:
    made = {source: _matrix_for(source, plan.scope) for source in dict.fromkeys(plan.sources.values())}
    layouts = {op: layout_of(op) for op in plan.ops if isinstance(op, vector.TransferWrite)}
    replaced = [user.operands[position] for user, position in plan.sources]
    for (user, position), source in plan.sources.items():
        Rewriter().set_operand(user, position, made[source])
    for value, type in plan.types.items():
        value.type = type
    for op in plan.ops:
        if counterpart := _counterpart(op, layouts):
            Rewriter(op).replace(op, counterpart)
    for value in (*replaced, *[source.value for source in made]):
        if isinstance(value.owner, Op) and value.owner.parent and is_dead(value.owner):
            Rewriter(value.owner).erase(value.owner)


def _matrix_for(source: Source, scope: Op) -> Value:
    """A splat may stand outside the launch, where there are no matrices."""
    op = source.value.owner
    assert isinstance(op, Op)
    rewriter = Rewriter(op if scope_of(op) is scope else next(iter(scope.regions[0].entry)))
    if isinstance(op, vector.TransferRead):
        layout = layout_of(op)._asdict()
        return rewriter.value(gpu.SubgroupMmaLoadMatrix(op.base, op.indices, result=source.type, **layout))
    splat = splat_of(constant_of(source.value))
    scalar = rewriter.constant(splat) if splat else op.operands[0]
    return rewriter.value(gpu.SubgroupMmaConstantMatrix(scalar, result=source.type))


def _counterpart(op: Op, layouts: Mapping[vector.TransferWrite, Layout]) -> Op | None:
    """A loop and its terminator have none: they only carry other types."""
    if isinstance(op, vector.Contract):
        return gpu.SubgroupMmaCompute(*op.operands)
    if isinstance(op, vector.TransferWrite):
        return gpu.SubgroupMmaStoreMatrix(op.operands[0], op.base, op.indices, **layouts[op]._asdict())
    if type(op) in ELEMENTWISE:
        return gpu.SubgroupMmaElementwise(op.operands, operation=ELEMENTWISE[type(op)], result=op.result.type)
    return None
