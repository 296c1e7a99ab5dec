"""Constants, composites, control flow, variables and accesses."""

from collections.abc import Sequence

from pyopt.dialects import spirv
from pyopt.interpreter.encodings import cf, func
from pyopt.interpreter.encodings.llvm.memory import into
from pyopt.interpreter.encodings.vector.lanes import extract, insert_lane
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.symbolic.frames import Frame, Jump, as_its_meaning
from pyopt.interpreter.symbolic.lanes import Symbolic, same_bits, selected
from pyopt.interpreter.symbolic.memory import ZERO, Buffer, Pointer, Space, as_pointer
from pyopt.interpreter.symbolic.table import NoEncoding, declare_encoding, encoding
from pyopt.interpreter.symbolic.terms import index_constant

declare_encoding(
    as_its_meaning,
    *(spirv.Constant, spirv.Undef, spirv.VectorShuffle),
    *(spirv.CompositeConstruct, spirv.CompositeExtract, spirv.CompositeInsert),
)
declare_encoding(extract, spirv.VectorExtractDynamic)
declare_encoding(insert_lane, spirv.VectorInsertDynamic)
declare_encoding(cf.branch, spirv.Branch)
declare_encoding(cf.conditional_branch, spirv.BranchConditional)
declare_encoding(cf.assertion, spirv.AssumeTrue)
declare_encoding(cf.unreachable, spirv.Unreachable)
declare_encoding(cf.leave_region, spirv.Merge, spirv.Yield)
declare_encoding(func.call, spirv.FunctionCall)


@encoding
def select(op: spirv.Select, frame: Frame) -> Symbolic:
    return selected(*frame.all(op.operands))


@encoding
def bitcast(op: spirv.Bitcast, frame: Frame) -> Symbolic:
    if isinstance(op.source.type, spirv.PointerType) and isinstance(op.result.type, spirv.PointerType):
        return frame[op.source]
    return same_bits(op, frame[op.source], op.result.type)


@encoding
def structured(op: spirv.Selection | spirv.Loop, frame: Frame) -> Sequence[Symbolic]:
    return frame.region(op.body)


@encoding
def leave(op: spirv.Return | spirv.ReturnValue, frame: Frame) -> list[Jump]:
    frame.leave(frame.all(op.operands))
    return []


@encoding
def local_variable(op: spirv.Variable, frame: Frame) -> Pointer:
    type = op.result.type.pointee
    space = Space.uninitialized(op, type.scalar)
    pointer = Pointer(Buffer(space, ZERO, ZERO, index_constant(space.cells(size_of(op, type)) - 1)))
    if op.initializer:
        pointer.store(frame, type, frame[op.initializer])
    return pointer


@encoding
def access_chain(op: spirv.AccessChain | spirv.PtrAccessChain, frame: Frame) -> Pointer:
    base, indices, pointee = as_pointer(frame[op.base]), frame.all(op.operands[1:]), op.base.type.pointee
    if isinstance(op, spirv.PtrAccessChain):
        base = base.moved(indices.pop(0), size_of(op, pointee))
    return into(op, base, pointee, indices)


def _pointer(op: spirv.Load | spirv.Store, frame: Frame) -> Pointer:
    if "Volatile" in str(op.attributes.get("memory_access")):
        raise NoEncoding("has no encoding if it is volatile")
    return as_pointer(frame[op.pointer])


@encoding
def load(op: spirv.Load, frame: Frame) -> Symbolic:
    return _pointer(op, frame).load(frame, op.result.type)


@encoding
def store(op: spirv.Store, frame: Frame) -> None:
    _pointer(op, frame).store(frame, op.value.type, frame[op.value])
