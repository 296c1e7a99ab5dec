"""Thins a copy of a module down to what decides where its kernels write, so that whole grids are cheap to run.

What is stored becomes poison, and the ops that computed it go. If an address or a branch depends on that after all,
poison reaches it and the run faults. So the copy may fail to run, but never writes to other places than the original.
"""

from pyopt.dialects import gpu, ub
from pyopt.ir.effects import is_dead
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType, VectorType
from pyopt.ir.types import Type, i1, index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory


def thin_out(root: Op) -> None:
    drops_staging = not any(map(_hides_staging, root.walk()))
    for op in root.walk():
        if not (op.parent and (targets := _written(op))):
            continue
        if drops_staging and all(map(is_workgroup_memory, targets)):
            Rewriter().erase(op)  # workgroup memory starts as poison, and now stays so
        elif not op.regions:
            _spoil_data(op, targets)
    for barrier in root.walk(gpu.Barrier):
        if barrier.parent_op and not any(map(_may_write, barrier.parent_op.walk()[1:])):
            Rewriter().erase(barrier)  # it would keep alive a loop that only stages tiles and sums them
    for op in reversed(root.walk()):
        if op.parent and is_dead(op):
            Rewriter().erase(op)


def _written(op: Op) -> list[Value]:
    return [target for effect, target in op.effects() or () if effect == "write" and target]


def _hides_staging(op: Op) -> bool:
    """Whether a write to workgroup memory would stay, so that a load might get its value in place of a dropped one."""
    targets = _written(op)
    if any(map(is_workgroup_memory, targets)):
        return bool(op.results) or not all(map(is_workgroup_memory, targets))
    aliases = [it for it in op.results if isinstance(it.type, MemRefType | UnrankedMemRefType)]
    return any(map(is_workgroup_memory, op.operands)) and not all(map(is_workgroup_memory, aliases))


def _may_write(op: Op) -> bool:
    effects = () if isinstance(op, gpu.Barrier) else op.effects()
    return effects is None or any(effect == "write" for effect, _ in effects)


def _spoil_data(op: Op, targets: list[Value]) -> None:
    rewriter = Rewriter(op)
    stored = {_scalar_of(it.type.element) for it in targets if isinstance(it.type, MemRefType)}
    stored -= {index, i1}  # an operand of these types may well be a subscript or a mask
    operands = [
        rewriter.add(ub.Poison(result=it.type)).result if _scalar_of(it.type) in stored else it for it in op.operands
    ]
    rewriter.set_operands(op, operands)


def _scalar_of(type: Type) -> Type:
    return type.element if isinstance(type, VectorType | gpu.MmaMatrixType) else type
