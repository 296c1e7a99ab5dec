"""Reads and builds the struct of a fragment's registers. A single f64 stands bare, without a struct."""

from collections.abc import Callable

from pyopt.conversions.llvm.building import blank
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.nvvm.fragments import Fragment
from pyopt.dialects import gpu, llvm
from pyopt.ir.graph import Value


def _position(rewriter: LlvmRewriter, position: int) -> tuple[int, ...]:
    return llvm.NarrowPosition([position]) if rewriter.types.is_2021 else (position,)


def register_of(rewriter: LlvmRewriter, matrix: Value, position: int) -> Value:
    fragment = rewriter.converted(matrix)
    if not isinstance(fragment.type, llvm.StructType):
        return fragment
    return rewriter.value(llvm.ExtractValue(fragment, position=_position(rewriter, position)))


def registers_of(rewriter: LlvmRewriter, *matrices: Value[gpu.MmaMatrixType]) -> list[Value]:
    return [
        register_of(rewriter, matrix, position)
        for matrix in matrices
        for position in range(len(Fragment.of(matrix.type).registers))
    ]


def fragment_of(rewriter: LlvmRewriter, fragment: Fragment, make_register: Callable[[int], Value]) -> Value:
    if not isinstance(fragment.type, llvm.StructType):
        return make_register(0)
    struct = blank(rewriter, fragment.type)
    for position in range(len(fragment.registers)):
        register = make_register(position)
        struct = rewriter.value(llvm.InsertValue(struct, register, position=_position(rewriter, position)))
    return struct
