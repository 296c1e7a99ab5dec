"""Conditions and bit vectors. A condition that is known is `TRUE` or `FALSE` itself, so dead code is never encoded."""

from typing import NamedTuple, TypeAlias

import z3

Bits: TypeAlias = z3.BitVecRef
Condition: TypeAlias = z3.BoolRef
Term: TypeAlias = z3.ExprRef

TRUE, FALSE = z3.BoolVal(True), z3.BoolVal(False)
INDEX_WIDTH = 64


class Fact(NamedTuple):
    """What is always true of an uninterpreted term. The solver is told only if it can't do without."""

    subject: Bits
    holds: Condition


def subterms(root: Term) -> list[Term]:
    """Each once, after its operands."""
    found: dict[int, Term] = {}
    pending = [(root, False)]
    while pending:
        term, is_ready = pending.pop()
        if is_ready:
            found[term.get_id()] = term
        elif term.get_id() not in found:
            pending += [(term, True), *((child, False) for child in term.children())]
    return list(found.values())


def any_of(*conditions: Condition) -> Condition:
    if any(it is TRUE for it in conditions):
        return TRUE
    unknown = list({id(it): it for it in conditions if it is not FALSE}.values())
    return z3.Or(unknown) if len(unknown) > 1 else unknown[0] if unknown else FALSE


def all_of(*conditions: Condition) -> Condition:
    if any(it is FALSE for it in conditions):
        return FALSE
    unknown = [it for it in conditions if it is not TRUE]
    return z3.And(unknown) if len(unknown) > 1 else unknown[0] if unknown else TRUE


def negated(condition: Condition) -> Condition:
    return FALSE if condition is TRUE else TRUE if condition is FALSE else z3.Not(condition)


def choose(condition: Condition, if_true: Term, if_false: Term) -> Term:
    if condition is TRUE or if_true is if_false:
        return if_true
    return if_false if condition is FALSE else z3.If(condition, if_true, if_false)


def folded(term: Term) -> Term:
    term = z3.simplify(term)
    return TRUE if term.eq(TRUE) else FALSE if term.eq(FALSE) else term


def settled(term: Term) -> Term:
    """The constant that the term comes to. Any other stays as it was built, since simplifying takes numbers apart."""
    simple = folded(term)
    return simple if simple is TRUE or simple is FALSE or is_constant(simple) else term


def is_constant(bits: Bits) -> bool:
    return isinstance(bits, z3.BitVecNumRef)


def index_constant(number: int) -> Bits:
    return z3.BitVecVal(number, INDEX_WIDTH)


def as_bit(condition: Condition) -> Bits:
    return z3.If(condition, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))


def is_set(bit: Bits) -> Condition:
    return (TRUE if bit.as_long() else FALSE) if is_constant(bit) else bit == 1


def is_below(index: Bits, size: Bits | int) -> Condition:
    """Whether the index is from 0 up to a size that is not negative."""
    return folded(z3.ULT(index, size))


def resized(bits: Bits, width: int, is_signed: bool = True) -> Bits:
    growth = width - bits.size()
    if growth == 0:
        return bits
    extend = z3.SignExt if is_signed else z3.ZeroExt
    result = extend(growth, bits) if growth > 0 else z3.Extract(width - 1, 0, bits)
    return z3.simplify(result) if is_constant(bits) else result


def joined(parts: list[Bits]) -> Bits:
    """The first part has the lowest bits."""
    return z3.Concat(parts[::-1]) if len(parts) > 1 else parts[0]


def uninterpreted(name: str, width: int, *operands: Bits) -> Bits:
    """The result of a function of which the solver knows only that equal operands give equal results.

    The operands are simplified now, so that the term stays itself later on, and a `Fact` about it is found.
    """
    return z3.Function(name, *(it.sort() for it in operands), z3.BitVecSort(width))(*map(z3.simplify, operands))


def floor_quotient(lhs: Bits, rhs: Bits) -> Bits:
    rest = z3.SRem(lhs, rhs)
    return z3.If(z3.And(rest != 0, (rest < 0) != (rhs < 0)), lhs / rhs - 1, lhs / rhs)


def ceiling_quotient(lhs: Bits, rhs: Bits) -> Bits:
    rest = z3.SRem(lhs, rhs)
    return z3.If(z3.And(rest != 0, (rest < 0) == (rhs < 0)), lhs / rhs + 1, lhs / rhs)
