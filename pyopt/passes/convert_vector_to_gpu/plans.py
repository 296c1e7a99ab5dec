"""Finds all that must change together with a contraction, and checks that WMMA ops can do it."""

from typing import NamedTuple

from pyopt.dialects import arith, gpu, scf, vector
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import Type, f16, f32, f64, i8, i32
from pyopt.passes.convert_vector_to_gpu.preparation import MATMUL_MAPS
from pyopt.rewrite.conversion import Refused
from pyopt.transforms.launches.uniformity import scope_of
from pyopt.transforms.transfers import is_plain

ELEMENTWISE: dict[type[Op], str] = {
    arith.AddF: "addf",
    arith.SubF: "subf",
    arith.MulF: "mulf",
    arith.DivF: "divf",
    arith.MaximumF: "maxf",
    arith.MinimumF: "minf",
    arith.NegF: "negatef",
    arith.ExtF: "extf",
    arith.AddI: "addi",
    arith.SubI: "subi",
    arith.MulI: "muli",
    arith.DivSI: "divs",
    arith.DivUI: "divu",
}
_ROLES = ("AOp", "BOp", "COp")
_EXTENDED: dict[tuple[type[Op], Type], Type] = {
    (arith.ExtSI, i8): gpu.si8,
    (arith.ExtUI, i8): gpu.ui8,
    (arith.ExtF, f16): f16,
}


class Source(NamedTuple):
    """A read or a splat. It becomes a matrix for each use, and may keep other users."""

    value: Value
    type: gpu.MmaMatrixType


class Layout(NamedTuple):
    lead_dimension: int
    transpose: bool


class Plan:
    """`types` has the values that become matrices, and `sources` what is made anew for an operand of one of `ops`."""

    def __init__(self, contraction: vector.Contract, exact: bool) -> None:
        self.exact = exact
        self.types: dict[Value, gpu.MmaMatrixType] = {}
        self.sources: dict[tuple[Op, int], Source] = {}
        self.ops: dict[Op, None] = {}
        self._pending: list[tuple[Value, str]] = [(contraction.result, "COp")]
        while self._pending:
            self._include(*self._pending.pop())
        self.scope = scope_of(contraction)
        reads = [source.value.owner for source in self.sources.values()]
        ops = [*self.ops, *[read for read in reads if isinstance(read, vector.TransferRead)]]
        if any(scope_of(op) is not self.scope for op in ops):
            raise Refused("a matrix would pass between a launch and its host")

    def _include(self, value: Value, role: str) -> None:
        type = _matrix_type(value, role)
        if value in self.types:
            if self.types[value] is not type:
                raise Refused("a matrix would have two roles in products")
            return
        self.types[value] = type
        self._follow_owner(value, role)
        for user, position in value.uses():
            self._follow_use(user, position, role)

    def _follow_owner(self, value: Value, role: str) -> None:
        owner = value.owner.parent_op if isinstance(value.owner, Block) else value.owner
        if isinstance(owner, scf.For):
            position = value.index - isinstance(value.owner, Block)
            self._pending += [(owner.carried[position], role), (owner.results[position], role)]
            self._take(owner, len(owner.operands) - len(owner.inits) + position, role)
            self._take(owner.terminator, position, role)
        elif isinstance(owner, vector.Contract) and role == "COp":
            self._follow_contraction(owner)
        elif owner is value.owner and type(owner) in ELEMENTWISE:
            for position in range(len(owner.operands)):
                self._take(owner, position, role)
        else:
            origin = "an argument" if isinstance(value.owner, Block) else f"'{value.owner.written_name}'"
            raise Refused(f"{origin} gives it a vector that can't be a matrix of the role {role}")

    def _follow_contraction(self, op: vector.Contract) -> None:
        if tuple(op.indexing_maps) != MATMUL_MAPS or op.kind != "add" or vector.is_masked(op):
            raise Refused("it is no plain product of two matrices")
        narrow = list(map(_narrow_source, (op.lhs, op.rhs), _ROLES))
        if narrow[0] and narrow[1] and (narrow[0].type.element is f16) == (narrow[1].type.element is f16):
            self.sources |= {(op, position): source for position, source in enumerate(narrow) if source}
            is_supported = op.result.type.scalar in (f32, i32)
        else:
            self._take(op, 0, "AOp")
            self._take(op, 1, "BOp")
            elements = op.lhs.type.element, op.result.type.scalar
            is_supported = elements in ((f16, f16), (f16, f32), (f64, f64)) or (
                elements == (f32, f32) and not self.exact
            )
        if not is_supported:
            raise Refused("tensor cores multiply f16, f64 and extended i8, and f32 only with exact=false")
        self._take(op, 2, "COp")

    def _follow_use(self, user: Op, position: int, role: str) -> None:
        if isinstance(user, vector.Contract) and role == _ROLES[position]:
            self._pending.append((user.result, "COp"))
        elif isinstance(user, vector.TransferWrite) and role == "COp" and position == 0:
            layout_of(user)
            self.ops[user] = None
        elif isinstance(user, scf.For):
            self._pending.append((user.results[position - len(user.operands) + len(user.inits)], role))
        elif isinstance(user, scf.Yield) and isinstance(loop := user.parent_op, scf.For):
            self._pending.append((loop.results[position], role))
        elif type(user) in ELEMENTWISE:
            self._pending.append((user.result, role))
        else:
            raise Refused(f"'{user.written_name}' can't take a matrix of the role {role}")

    def _take(self, user: Op, position: int, role: str) -> None:
        self.ops[user], value = None, user.operands[position]
        if not _is_source(value):
            self._pending.append((value, role))
            return
        self.sources[user, position] = Source(value, _matrix_type(value, role))
        read = value.owner
        if not isinstance(read, vector.TransferRead):
            if value.type.scalar is f64:
                raise Refused("there is no constant matrix of f64")
        elif layout_of(read).transpose and role != "COp" and not isinstance(user, vector.Contract):
            raise Refused("a factor that is read transposed must go straight into its product")


def _is_source(value: Value) -> bool:
    op = value.owner
    is_splat = isinstance(op, vector.Broadcast) and not isinstance(op.source.type, VectorType)
    return isinstance(op, vector.TransferRead) or is_splat or splat_of(constant_of(value)) is not None


def _narrow_source(factor: Value, role: str) -> Source | None:
    """The read behind an extension, which the product then does itself."""
    extension = factor.owner
    if not (isinstance(extension, Op) and len(extension.operands) == 1):
        return None
    read, element = extension.operands[0].owner, _EXTENDED.get((type(extension), extension.operands[0].type.scalar))
    if not (element and isinstance(read, vector.TransferRead)):
        return None
    layout_of(read)
    return Source(read.result, _matrix_type(read.result, role, element))


def _matrix_type(value: Value, role: str, element: Type | None = None) -> gpu.MmaMatrixType:
    type = value.type
    if not isinstance(type, VectorType) or type.rank != 2 or type.is_scalable:
        raise Refused(f"'{type}' is no matrix")
    if not element and type.element not in (f16, f32, f64, i32):
        raise Refused(f"a matrix can't hold '{type.element}', unless it is a factor of i8 that is read and extended")
    return gpu.MmaMatrixType((type.shape[0], type.shape[1]), element or type.element, role)


def layout_of(op: vector.Transfer) -> Layout:
    """The rows of the matrix, or else its columns, must run along the memref's contiguous last dimension."""
    base = op.base.type
    if not (is_plain(op) and all(op.in_bounds) and isinstance(base, MemRefType) and base.strided and base.rank):
        raise Refused("a transfer must be on a memref with strides, in bounds and without a mask")
    strides, last, (rows, columns) = base.strided.strides, base.rank - 1, op.axes
    across = columns if rows == last else rows
    distance = 0 if across is None else strides[across]
    if last not in (rows, columns) or strides[last] != 1 or distance is None or distance < 0:
        raise Refused("a transfer needs a contiguous last dimension, and a static stride along its other one")
    return Layout(distance, rows == last)
