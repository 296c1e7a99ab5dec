"""Lowers atomic updates. What LLVM has no instruction for is retried until no other thread came between."""

from collections.abc import Callable

from pyopt.conversions.llvm.building import bitcast, members_of, new_block, split_at
from pyopt.conversions.llvm.descriptors import Descriptor
from pyopt.conversions.llvm.elementwise import check_floats
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, llvm, memref
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_ATOMIC_OPERATIONS = {
    "assign": "xchg",
    "addi": "add",
    "andi": "_and",
    "ori": "_or",
    "xori": "_xor",
    "maxs": "max",
    "mins": "min",
    "maxu": "umax",
    "minu": "umin",
    "addf": "fadd",
    "maxnumf": "fmax",
    "minnumf": "fmin",
    "maximumf": "fmaximum",
    "minimumf": "fminimum",
}


@lowering
def atomic_update(op: memref.AtomicRmw, rewriter: LlvmRewriter) -> Op | Value:
    address, value = Descriptor(rewriter, op.memref).address(op.indices), rewriter.converted(op.value)
    check_floats(op)
    if op.kind in _ATOMIC_OPERATIONS:
        return llvm.AtomicRmw(address, value, bin_op=_ATOMIC_OPERATIONS[op.kind], ordering="acq_rel")
    multiplication = {"muli": llvm.Mul, "mulf": llvm.FMul}[op.kind]
    return _retry(op, rewriter, address, lambda old: rewriter.value(multiplication(old, value)))


@lowering
def generic_update(op: memref.GenericAtomicRmw, rewriter: LlvmRewriter) -> Value:
    def update(old: Value) -> Value:
        terminator = op.body.entry.terminator
        rewriter.inline(op.body.entry, [old])
        rewriter.erase(terminator)
        return rewriter.converted(terminator.operands[0])

    return _retry(op, rewriter, Descriptor(rewriter, op.memref).address(op.indices), update)


def _retry(op: Op, rewriter: LlvmRewriter, address: Value, update: Callable[[Value], Value]) -> Value:
    """Gives the element as it was just before the update that succeeded. LLVM exchanges only integers."""
    type = rewriter.types.convert(op.result.type)
    bits, rest = IntegerType(arith.element_width(type)), split_at(rewriter, op)
    loop = new_block(rewriter, rewriter.block, bits)
    rewriter.add(llvm.Br([rewriter.value(llvm.Load(address, result=bits))], target=loop))
    rewriter.move_to(loop)
    old = bitcast(rewriter, loop.arguments[0], type)
    new = bitcast(rewriter, update(old), bits)
    exchange = llvm.CmpXchg(address, loop.arguments[0], new, success_ordering="acq_rel", failure_ordering="monotonic")
    found, succeeded = members_of(rewriter, rewriter.value(exchange))
    rewriter.add(llvm.CondBr(succeeded, [], [found], true_target=rest, false_target=loop))
    return bitcast(rewriter.move_to(rest, op), found, type)
