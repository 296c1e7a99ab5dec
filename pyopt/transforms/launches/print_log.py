"""`gpu.printf` for a device that has none: the kernel appends records to a buffer, and the host prints them.

The buffer's first word counts the words that were asked for. A record is the number of its `gpu.printf`, from 1 on,
and then one or two words for each value.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyopt.dialects import arith, gpu, memref, scf
from pyopt.ir.attributes import NO_ATTRIBUTES
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import FloatType, IndexType, IntegerType, f32, f64, i1, i32, i64, index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.c_format import check_arguments, formatted
from pyopt.transforms.expansions.formulas import Term

LOG_WORDS = 1 << 18


class Message(NamedTuple):
    """`layout` is that of its values, in the letters of the module `struct`."""

    format: str
    layout: str


def log_prints(kernel: gpu.Func) -> list[Message]:
    """If the kernel prints, it gets the buffer as a further parameter."""
    prints = kernel.walk(gpu.Printf)
    if not prints:
        return []
    type = MemRefType((LOG_WORDS,), i32)
    log = kernel.insert_argument(len(kernel.parameters), type)
    kernel.function_type = kernel.signature.replace(inputs=(*kernel.signature.inputs, type))
    kernel.arg_attrs = kernel.arg_attrs and (*kernel.arg_attrs, NO_ATTRIBUTES)
    return [_append_record(op, number, log) for number, op in enumerate(prints, start=1)]


def _append_record(op: gpu.Printf, number: int, log: Value) -> Message:
    try:
        check_arguments(op.format, [isinstance(value.type, FloatType) for value in op.values])
    except ValueError as reason:
        raise op.error(f"can't be lowered: {reason}") from None
    rewriter = Rewriter(op)
    words, layout = [rewriter.constant(number, i32)], "<"
    for value in op.values:
        letter, bits = _bits_of(Term(rewriter, value))
        halves = [bits] if bits.type is i32 else [bits.cast(arith.TruncI, i32), (bits >> 32).cast(arith.TruncI, i32)]
        words, layout = words + [half.value for half in halves], layout + letter
    length = rewriter.constant(len(words), i32)
    used = Term(rewriter, rewriter.value(memref.AtomicRmw(length, log, [rewriter.constant(0)], kind="addi")))
    fits = used.apply(arith.CmpI, LOG_WORDS - len(words), predicate="ult")
    then = rewriter.add(scf.If.build(fits.value)).then.entry
    with rewriter.at(then, then.terminator):
        for position, word in enumerate(words, start=1):
            rewriter.add(memref.Store(word, log, [(used + position).cast(arith.IndexCastUI, index).value]))
    rewriter.erase(op)
    return Message(op.format, layout)


def _bits_of(number: Term) -> tuple[str, Term]:
    match number.type:
        case FloatType():
            return ("d", number.bits) if number.type is f64 else ("f", number.cast(arith.ExtF, f32).bits)
        case IndexType():
            return "q", number.cast(arith.IndexCast, i64)
        case IntegerType(width=width) if width <= 32:
            return "i", number.cast(arith.ExtUI if number.type is i1 else arith.ExtSI, i32)
    return "q", number


def read_log(messages: Sequence[Message], data: bytes) -> Iterator[str]:
    """The texts in a buffer, in the order in which they were appended. The first record that didn't fit ends them."""
    (used,), at = struct.unpack_from("<I", data), 4
    while at < min(4 + 4 * used, len(data)) and (number := struct.unpack_from("<I", data, at)[0]):
        format, layout = messages[number - 1]
        yield formatted(format, struct.unpack_from(layout, data, at + 4))
        at += 4 + struct.calcsize(layout)
