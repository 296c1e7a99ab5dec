"""Lowers `gpu.printf` to a call of CUDA's `vprintf`, which takes its arguments in a buffer."""

from pyopt.conversions.llvm.building import first_element, resize, stack_slot
from pyopt.conversions.llvm.symbols import add_symbol, call_external, fresh_name
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import gpu, llvm, nvvm
from pyopt.ir.attributes import StringAttr
from pyopt.ir.graph import Value, types_of
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IntegerType, bf16, f16, f32, f64, i1, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern
from pyopt.support.c_format import Conversion, check_arguments

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_MOST_ARGUMENTS = 32  # CUDA ignores further ones


@lowering
def printf(op: gpu.Printf, rewriter: LlvmRewriter) -> Outcome:
    try:
        conversions = check_arguments(op.format, [isinstance(value.type, FloatType) for value in op.values])
    except ValueError as reason:
        raise Refused(str(reason)) from None
    function = op.enclosing(FunctionLike)
    if not function or len(conversions) > _MOST_ARGUMENTS or rewriter.types.is_2021:
        raise Refused(f"it must stand in a function, have at most {_MOST_ARGUMENTS} values, and be in today's text")
    format = string_constant(rewriter, op, "printfFormat", op.format)
    arguments = [_promoted(rewriter, *pair) for pair in zip(op.values, conversions, strict=False)]
    struct, entry = llvm.StructType(types_of(arguments)), function.body.entry
    with rewriter.at(entry, entry.first):  # inside a loop, the stack would grow with each trip
        buffer = stack_slot(rewriter, struct)
    for position, argument in enumerate(arguments):
        rewriter.add(llvm.Store(argument, rewriter.value(llvm.GetElementPtr.of(buffer, struct, [0, position]))))
    call_external(rewriter, op, "vprintf", [format, buffer], i32)
    return ()


def _promoted(rewriter: LlvmRewriter, value: Value, conversion: Conversion) -> Value:
    """In the type that the format reads. mlir-opt leaves an integer as it is, which garbles it and those after it."""
    number = rewriter.converted(value)
    if not conversion.is_float:
        return resize(rewriter, number, IntegerType(conversion.passed_bits), signed=number.type is not i1)
    if number.type not in (f16, bf16, f32, f64):
        raise Refused(f"it can't print '{value.type}'")
    return number if number.type is f64 else rewriter.value(llvm.FPExt(number, result=f64))


def string_constant(rewriter: LlvmRewriter, near: Op, stem: str, text: str) -> Value:
    name, value = fresh_name(rewriter, near, stem), StringAttr(text + "\0")
    type = llvm.string_type(value.value)
    string = llvm.Global(sym_name=name, global_type=type, linkage="internal", is_constant=True, value=value)
    add_symbol(rewriter, near, string)
    return first_element(rewriter, name, type, nvvm.GENERIC_SPACE)
