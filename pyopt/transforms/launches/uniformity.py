"""Finds the values and the paths in which the threads of one subgroup may differ.

Only the thread's ids make a difference. The arguments of a function count as the same for all, as does what is read
from one place, unless that is private memory.
"""

from collections.abc import Iterator, Sequence

from pyopt.analysis.views import is_allocation, is_buffer
from pyopt.dialects import affine, arith, gpu
from pyopt.ir.affine_expr import AffineBinary, AffineExpr
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.traits import Terminator
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory

SUBGROUP_SIZE = 32


def scope_of(op: Op) -> Op:
    """The launch or the function that each thread runs."""
    return next((outer for outer in op.ancestors() if isinstance(outer, gpu.Launch | FunctionLike)), op)


def block_size_of(scope: Op) -> Sequence[int | None]:
    if isinstance(scope, gpu.Launch):
        return list(map(integer_of, scope.block_size))
    return (scope.known_block_size if isinstance(scope, gpu.Func) else None) or [None] * 3


class Uniformity:
    def __init__(self, scope: Op) -> None:
        self.scope, self._varying = scope, set[Value]()
        self._divergent: set[Op] = set()  # the ops whose regions only some threads may run
        width = block_size_of(scope)[0]
        self._rows_are_subgroups = width is not None and width % SUBGROUP_SIZE == 0
        pending = list(self._sources())
        while pending:
            if (value := pending.pop()) not in self._varying:
                self._varying.add(value)
                pending += [affected for user in value.users for affected in self._affected(user, value)]

    def is_uniform(self, value: Value) -> bool:
        return value not in self._varying

    def is_reached_by_all(self, op: Op) -> bool:
        return self._divergent.isdisjoint(op.ancestors())

    def _sources(self) -> Iterator[Value]:
        scope = self.scope
        if isinstance(scope, gpu.WithAttributions):
            yield from scope.private_attributions
        if isinstance(scope, gpu.Launch):
            yield from scope.thread_ids[: 1 if self._rows_are_subgroups else 3]
        for op in scope.walk():
            if isinstance(op, gpu.ThreadId | gpu.GlobalId):
                yield from op.results if op.dimension == "x" or not self._rows_are_subgroups else ()
            elif isinstance(op, gpu.LaneId) or op.effects() is None:  # a call, or an atomic op, may ask for an id
                yield from op.results
            elif isinstance(scope, gpu.WithAttributions):
                yield from (it for it in op.results if _is_own(it) or _is_updated_by(op))

    def _affected(self, user: Op, value: Value) -> list[Value]:
        if self._names_subgroup(user, value):
            return []
        holder = user.parent_op if user.has(Terminator) else user
        if not (holder and holder.regions):
            return list(user.results)
        if holder is not self.scope or user.successors:
            self._divergent.update([holder] if _may_steer(user, value, holder) else [])
        blocks = [block for region in holder.regions for block in region.blocks]
        if holder is self.scope:
            return [argument for block in blocks[1:] for argument in block.arguments]
        return [*holder.results, *[argument for block in blocks for argument in block.arguments]]

    def _names_subgroup(self, user: Op, value: Value) -> bool:
        """Whether the op divides the id along x by a multiple of the subgroup's size."""
        if not (self._rows_are_subgroups and _is_thread_id(value)):
            return False
        match user:
            case arith.DivUI() | arith.DivSI() | arith.FloorDivSI():
                return (integer_of(user.rhs) or 1) % SUBGROUP_SIZE == 0
            case arith.ShRUI() | arith.ShRSI():
                return (integer_of(user.rhs) or 0) >= SUBGROUP_SIZE.bit_length() - 1
            case affine.Apply():
                ids = [it for it, operand in zip(user.map.variables, user.operands, strict=True) if operand is value]
                return _only_in_quotients(user.map.results[0], ids)
        return False


def _is_own(value: Value) -> bool:
    return is_buffer(value) and is_allocation(value) and not is_workgroup_memory(value)


def _is_updated_by(op: Op) -> bool:
    """Each thread gets another result from an atomic op."""
    return {effect for effect, _ in op.effects() or ()} >= {"read", "write"}


def _may_steer(user: Op, value: Value, holder: Op) -> bool:
    """Whether the operand may decide which path is taken, and isn't just passed on."""
    if not isinstance(holder, RegionBranch) or user.successors:
        return True
    edges = [edge for edge in holder.region_edges() if edge.origin is user]
    return not edges or any(value in user.operands[: edge.first_passed] for edge in edges)


def _is_thread_id(value: Value) -> bool:
    launch = value.block.parent_op
    return isinstance(value.owner, gpu.ThreadId | gpu.GlobalId) or (
        isinstance(launch, gpu.Launch) and value in launch.thread_ids
    )


def _only_in_quotients(expr: AffineExpr, ids: Sequence[AffineExpr]) -> bool:
    if not isinstance(expr, AffineBinary):
        return expr not in ids
    if expr.operator == "floordiv" and expr.left in ids:
        return (expr.right.constant or 1) % SUBGROUP_SIZE == 0
    return _only_in_quotients(expr.left, ids) and _only_in_quotients(expr.right, ids)
