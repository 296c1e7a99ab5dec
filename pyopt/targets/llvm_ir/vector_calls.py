"""The calls of the intrinsics on vectors."""

from collections.abc import Sequence

from pyopt.dialects import llvm
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type
from pyopt.targets.llvm_ir.spelling import overload_suffix, spell_type
from pyopt.targets.llvm_ir.writer import Writer

_Argument = Value | tuple[str, object]  # or a type and a literal


def vector_call(op: Op, writer: Writer) -> str | None:
    """Declares the intrinsic that `op` is, and gives what follows `call`."""
    if not (signature := _signature(op)):
        return None
    overloads, arguments = signature
    name = ".".join(["llvm", op.name.removeprefix("llvm.intr."), *map(overload_suffix, overloads)])
    typed = [(spell_type(it.type), writer.name(it)) if isinstance(it, Value) else it for it in arguments]
    result = spell_type(op.result.type) if op.results else "void"
    writer.intrinsics[name] = f"declare {result} @{name}({', '.join([type for type, _ in typed])})"
    return f"{result} @{name}({', '.join([f'{type} {value}' for type, value in typed])})"


def _signature(op: Op) -> tuple[Sequence[Type], Sequence[_Argument]] | None:
    """The types that the name of the intrinsic lists, and the arguments."""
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
