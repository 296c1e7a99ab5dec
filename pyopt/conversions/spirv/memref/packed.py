"""Loads and stores of integers that the target lacks, of which several share a word."""

from pyopt.conversions.spirv.addressing import Address
from pyopt.conversions.spirv.memref.atomics import ordering_of
from pyopt.conversions.spirv.terms import Term
from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.dialects import memref, spirv
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import IntegerType, i1
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_WORD = 32


@lowering(benefit=2)
def load(op: memref.Load, rewriter: SpirvRewriter) -> Outcome:
    if not (bits := _packed_width(op.memref.type, rewriter)):
        return None
    address = Address(rewriter, op.memref, op.indices)
    position = Term(rewriter, address.position)
    per_word = position.constant(_WORD // bits)
    address.position = _folded(spirv.SDiv, position, per_word).value
    word = Term(rewriter, rewriter.value(spirv.Load(address.pointer())))
    shifted = _folded(spirv.ShiftRightArithmetic, word, _distance(position, per_word, bits))
    field = _folded(spirv.BitwiseAnd, shifted, word.constant((1 << bits) - 1))
    spare = word.constant(_WORD - bits)
    number = field.apply(spirv.ShiftLeftLogical, spare).apply(spirv.ShiftRightArithmetic, spare)
    if op.result.type is i1:
        return number.equals(1).value
    return number.cast(spirv.UConvert, rewriter.types.convert(op.result.type)).value


@lowering(benefit=2)
def store(op: memref.Store, rewriter: SpirvRewriter) -> Outcome:
    """Other invocations may write the rest of the word meanwhile, so the field is cleared and set atomically."""
    type = op.memref.type
    if not (bits := _packed_width(type, rewriter)):
        return None
    address, word = Address(rewriter, op.memref, op.indices), rewriter.types.stored_element(type)
    position, value = Term(rewriter, address.position), Term(rewriter, rewriter.converted(op.value))
    per_word = position.constant(_WORD // bits)
    distance, mask = _distance(position, per_word, bits), value.constant((1 << bits) - 1, word)
    others = _folded(spirv.Not, _folded(spirv.ShiftLeftLogical, mask, distance))
    if value.type is i1:
        field = value.select(mask.constant(1), 0)
    else:
        field = _folded(spirv.BitwiseAnd, value.cast(spirv.UConvert, word), mask)
    field = _folded(spirv.ShiftLeftLogical, field, distance)
    address.position = _folded(spirv.SDiv, position, per_word).value
    pointer = address.pointer()
    if storage_class_of(type) in ("Function", "Private"):
        return spirv.Store(pointer, (Term(rewriter, rewriter.value(spirv.Load(pointer))) & others | field).value)
    rewriter.add(spirv.AtomicAnd(pointer, others.value, **ordering_of(type, orders_memory=False)))
    rewriter.add(spirv.AtomicOr(pointer, field.value, **ordering_of(type, orders_memory=False)))
    return ()


def _packed_width(type: MemRefType, rewriter: SpirvRewriter) -> int | None:
    """The bits of an element, if that is an integer which shares a word."""
    if not isinstance(type.element, IntegerType):
        return None
    bits = 8 if type.element is i1 else type.element.width
    return bits if spirv.total_bits(rewriter.types.stored_element(type)) > bits else None


def _distance(position: Term, per_word: Term, bits: int) -> Term:
    """How far up in its word the element at a position lies."""
    width = position.constant(bits)
    return _folded(spirv.IMul, _folded(spirv.UMod, position, per_word), width)


def _folded(kind: type[Op], *operands: Term) -> Term:
    rewriter = operands[0].rewriter
    return Term(rewriter, add_folded(rewriter, kind(*[operand.value for operand in operands])))
