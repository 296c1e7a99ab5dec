"""Lowers `vector.print` of a scalar, a string or punctuation to calls of the functions that MLIR's runner has."""

from pyopt.conversions.llvm.building import bitcast
from pyopt.conversions.llvm.symbols import add_symbol, call_external, fresh_name
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, llvm, vector
from pyopt.ir.attributes import to_signed
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import IndexType, IntegerType, Type, bf16, f16, f32, f64, i8, i16, i64
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import pattern

_PUNCTUATION = {"newline": "printNewline", "comma": "printComma", "open": "printOpen", "close": "printClose"}
_FLOATS: dict[Type, tuple[str, Type]] = {
    f16: ("printF16", i16),
    bf16: ("printBF16", i16),
    f32: ("printF32", f32),
    f64: ("printF64", f64),
}


@pattern
def print_(op: vector.Print, rewriter: LlvmRewriter) -> list[Value]:
    def call(name: str, *arguments: Value) -> None:
        call_external(rewriter, op, name, arguments, llvm.VoidType())

    if op.source:
        call(*_printer_of(op.source, rewriter))
    if op.string is not None:
        _print_string(op, op.string, rewriter)
    elif op.punctuation in _PUNCTUATION:
        call(_PUNCTUATION[op.punctuation])
    return []


def _printer_of(number: Value, rewriter: LlvmRewriter) -> tuple[str, Value]:
    """The function that prints a number, and what it takes."""
    type, value = number.type, rewriter.converted(number)
    if type in _FLOATS:
        name, passed = _FLOATS[type]
        return name, bitcast(rewriter, value, passed)
    if not isinstance(type, IntegerType | IndexType) or type.bit_width > 64:
        hint = "; --convert-vector-to-scf prints a vector lane by lane" if type.scalar is not type else ""
        raise Refused(f"no function prints '{type}'{hint}")
    is_unsigned = isinstance(type, IndexType) or type.signedness == "u"
    if value.type is not i64:
        extension = arith.ExtUI if is_unsigned or type.bit_width == 1 else arith.ExtSI
        value = rewriter.value(extension(value, result=i64))
    return "printU64" if is_unsigned else "printI64", value


def _print_string(op: vector.Print, text: str, rewriter: LlvmRewriter) -> None:
    """The text lies in a new global, and a zero ends it."""
    data = tuple(to_signed(byte, 8) for byte in text.encode(errors="surrogateescape") + b"\0")
    name, type = fresh_name(rewriter, op, "vector_print_str"), llvm.ArrayType(len(data), i8)
    address = rewriter.value(llvm.AddressOf(global_name=name, result=rewriter.types.pointer(type)))
    start = rewriter.value(llvm.GetElementPtr.of(address, type, [0]))
    call_external(rewriter, op, "printString", [start], llvm.VoidType())
    value = DenseAttr(TensorType((len(data),), i8), data)
    string = llvm.Global(sym_name=name, global_type=type, linkage="private", is_constant=True, value=value)
    add_symbol(rewriter, op, string)


PATTERNS = [print_]
