"""The calls of intrinsics on numbers, vectors and memory."""

from collections.abc import Sequence

from pyopt.dialects import llvm
from pyopt.ir.attributes import quote
from pyopt.ir.operation import Op
from pyopt.ir.types import Type
from pyopt.targets.llvm_ir.spelling import overload_suffix, spell_type
from pyopt.targets.llvm_ir.writer import Argument, Writer

# The types that the name of an intrinsic lists, and the arguments.
_Signature = tuple[Sequence[Type], Sequence[Argument]]


def intrinsic_call(op: Op, writer: Writer) -> str | None:
    """Declares the intrinsic that `op` is, and gives what follows `call`."""
    result = spell_type(op.result.type) if op.results else "void"
    if isinstance(op, llvm.CallIntrinsic):  # LLVM completes the name with the types
        return writer.intrinsic(op.intrinsic, result, op.arguments)
    if not (signature := _signature(op) or _vector_signature(op)):
        return None
    overloads, arguments = signature
    name = ".".join(["llvm", op.name.removeprefix("llvm.intr."), *map(overload_suffix, overloads)])
    call = writer.intrinsic(name, result, arguments)
    if isinstance(op, llvm.Assume) and op.bundles:
        call += f" [ {', '.join([f'{quote(tag)}({writer.typed(*values)})' for tag, values in op.bundles])} ]"
    return call


def _signature(op: Op) -> _Signature | None:
    first = op.operand_types[:1]
    match op:
        case llvm.CountZeros(is_zero_poison=flag) | llvm.Abs(is_int_min_poison=flag):
            return first, [*op.operands, _boolean(flag)]
        case llvm.FloatIntrinsic() | llvm.IntegerUnaryIntrinsic() | llvm.IntegerBinaryIntrinsic():
            return first, op.operands
        case llvm.WithOverflow() | llvm.SinCos() | llvm.Expect():
            return first, op.operands
        case llvm.StackRestore() | llvm.LifetimeStart() | llvm.LifetimeEnd() | llvm.Trap() | llvm.DebugTrap():
            return first, op.operands
        case llvm.PowI():
            return op.operand_types, op.operands
        case llvm.IsFPClass():
            return first, [op.source, ("i32", op.classes)]
        case llvm.Memcpy() | llvm.Memmove():
            return op.operand_types, [*op.operands, _boolean(op.is_volatile)]
        case llvm.Memset():
            return [op.target.type, op.length.type], [*op.operands, _boolean(op.is_volatile)]
        case llvm.Prefetch():
            return first, [op.address, *[("i32", number) for number in (op.is_write, op.hint, op.cache)]]
        case llvm.StackSave():
            return op.result_types, []
        case llvm.Assume():
            return [], [op.condition]
    return None


def _vector_signature(op: Op) -> _Signature | None:
    match op:
        case llvm.IntegerReduce() | llvm.FloatReduce() | llvm.OrderedReduce() | llvm.PredicatedReduce():
            return [op.source.type], op.operands
        case llvm.MaskedLoad() | llvm.MaskedGather():
            others = op.pass_through or (spell_type(op.result.type), "poison")
            return [op.result.type, op.address.type], [op.address, ("i32", op.alignment or 1), op.mask, others]
        case llvm.MaskedStore():
            return [op.value.type, op.address.type], [op.value, op.address, ("i32", op.alignment or 1), op.mask]
        case llvm.ExpandLoad() | llvm.VScale() | llvm.StepVector() | llvm.Interleave():
            return op.result_types, op.operands
        case llvm.CompressStore() | llvm.Deinterleave():
            return op.operand_types[:1], op.operands
        case llvm.InsertVector():
            return op.operand_types, [*op.operands, ("i64", op.position)]
        case llvm.ExtractVector():
            return [op.result.type, op.vector.type], [op.vector, ("i64", op.position)]
        case llvm.MatrixMultiply():
            sizes = op.lhs_rows, op.lhs_columns, op.rhs_columns
            return [op.result.type, *op.operand_types], [*op.operands, *[("i32", size) for size in sizes]]
        case llvm.MatrixTranspose():
            return op.result_types, [op.source, ("i32", op.rows), ("i32", op.columns)]
    return None


def _boolean(flag: bool) -> Argument:
    return "i1", str(bool(flag)).lower()
