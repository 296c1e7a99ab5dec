"""Restates a question about bit vectors as one about whole numbers, in which the solver is far better at dividing.

A bit vector becomes the signed number that it stands for. Any operation that has no rule here becomes an unknown, so
the new question has every answer that the old one has, and maybe more. Only "there is none" may be trusted.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce

import z3

from pyopt.interpreter.symbolic.terms import Condition, Term, subterms


def _fold(combine: Callable[[Term, Term], Term], *terms: Term) -> Term:
    return reduce(combine, terms)


_UNCHANGED: dict[int, Callable[..., Term]] = {
    z3.Z3_OP_AND: z3.And,
    z3.Z3_OP_OR: z3.Or,
    z3.Z3_OP_NOT: z3.Not,
    z3.Z3_OP_ITE: z3.If,
    z3.Z3_OP_EQ: operator.eq,
    z3.Z3_OP_DISTINCT: z3.Distinct,
    z3.Z3_OP_SLT: operator.lt,
    z3.Z3_OP_SLEQ: operator.le,
    z3.Z3_OP_SGT: operator.gt,
    z3.Z3_OP_SGEQ: operator.ge,
    z3.Z3_OP_SIGN_EXT: lambda value: value,
    z3.Z3_OP_BNOT: lambda value: -1 - value,
}
_WRAPPING: dict[int, Callable[..., Term]] = {
    z3.Z3_OP_BADD: partial(_fold, operator.add),
    z3.Z3_OP_BSUB: operator.sub,
    z3.Z3_OP_BMUL: partial(_fold, operator.mul),
    z3.Z3_OP_BNEG: operator.neg,
}
_UNSIGNED_ORDER: dict[int, Callable[..., Term]] = {
    z3.Z3_OP_ULT: operator.lt,
    z3.Z3_OP_ULEQ: operator.le,
    z3.Z3_OP_UGT: operator.gt,
    z3.Z3_OP_UGEQ: operator.ge,
}
# The simplifier gives each division a second kind, which leaves open what a divisor of 0 gives.
_SIGNED_QUOTIENTS = (z3.Z3_OP_BSDIV, z3.Z3_OP_BSDIV_I)
_UNSIGNED_QUOTIENTS = (z3.Z3_OP_BUDIV, z3.Z3_OP_BUDIV_I)
_UNSIGNED_RESTS = (z3.Z3_OP_BUREM, z3.Z3_OP_BUREM_I)
_MODULI = (z3.Z3_OP_BSMOD, z3.Z3_OP_BSMOD_I)
_DIVISIONS = (*_SIGNED_QUOTIENTS, *_UNSIGNED_QUOTIENTS, *_UNSIGNED_RESTS, *_MODULI, z3.Z3_OP_BSREM, z3.Z3_OP_BSREM_I)


def in_whole_numbers(goal: Condition) -> Condition | None:
    """Gives `None` if the goal neither multiplies nor divides, so that nothing would be gained."""
    terms = subterms(goal)
    if not any(term.decl().kind() in (z3.Z3_OP_BMUL, *_DIVISIONS) for term in terms):
        return None
    translation = _Translation()
    for term in terms:
        translation.add(term)
    return z3.And(translation.done[goal.get_id()], *translation.definitions)


def _unsigned(value: Term, width: int) -> Term:
    return z3.If(value < 0, value + (1 << width), value)


def _signed(value: Term, width: int) -> Term:
    return z3.If(value >= 1 << width - 1, value - (1 << width), value)


class _Translation:
    def __init__(self) -> None:
        self.done: dict[int, Term | None] = {}  # `None` for a term of another sort, such as a float
        self.definitions: list[Condition] = []
        self._names = 0
        self._divided: dict[tuple[int, int, bool], tuple[Term, Term]] = {}

    def add(self, term: Term) -> None:
        """Its operands must be done."""
        operands = [self.done[child.get_id()] for child in term.children()]
        found = None if any(it is None for it in operands) else self._by_rule(term, operands)
        if found is None and z3.is_bv(term):
            found = self._in_range(self._unknown(), term.size())
        elif found is None and z3.is_bool(term):
            found = self._unknown() == 0
        self.done[term.get_id()] = found

    def _unknown(self) -> Term:
        self._names += 1
        return z3.Int(f"number {self._names}")

    def _in_range(self, value: Term, width: int) -> Term:
        self.definitions.append(z3.And(-(1 << width - 1) <= value, value < 1 << width - 1))
        return value

    def _wrapped(self, value: Term, width: int) -> Term:
        fits = z3.And(-(1 << width - 1) <= value, value < 1 << width - 1)
        return z3.If(fits, value, self._in_range(value - self._unknown() * (1 << width), width))

    def _by_rule(self, term: Term, operands: Sequence[Term]) -> Term | None:
        kind = term.decl().kind()
        if z3.is_bv_value(term):
            return z3.IntVal(term.as_signed_long())
        if kind in (z3.Z3_OP_TRUE, z3.Z3_OP_FALSE):
            return term
        if kind in _UNCHANGED:
            return _UNCHANGED[kind](*operands)
        if kind in _WRAPPING:
            return self._wrapped(_WRAPPING[kind](*operands), term.size())
        if kind in _DIVISIONS:
            return self._division(term, kind, *operands)
        if kind not in (*_UNSIGNED_ORDER, z3.Z3_OP_ZERO_EXT, z3.Z3_OP_EXTRACT, z3.Z3_OP_CONCAT):
            return self._of_truth_values(term, kind, operands)
        widths = [child.size() for child in term.children()]
        if kind in _UNSIGNED_ORDER:
            return _UNSIGNED_ORDER[kind](*map(_unsigned, operands, widths))
        if kind == z3.Z3_OP_ZERO_EXT:
            return _unsigned(operands[0], widths[0]) if term.size() > widths[0] else operands[0]
        if kind == z3.Z3_OP_EXTRACT:
            return self._wrapped(operands[0] / (1 << term.params()[1]), term.size())
        total = operands[0]
        for part, width in zip(operands[1:], widths[1:], strict=True):
            total = total * (1 << width) + _unsigned(part, width)
        return total

    def _of_truth_values(self, term: Term, kind: int, operands: Sequence[Term]) -> Term | None:
        """Bitwise operations on one bit, which is 0 or -1."""
        combine = {z3.Z3_OP_BAND: z3.And, z3.Z3_OP_BOR: z3.Or, z3.Z3_OP_BXOR: z3.Xor}.get(kind)
        if not combine or term.size() != 1 or len(operands) != 2:
            return None
        return z3.If(combine(*(operand != 0 for operand in operands)), -1, 0)

    def _division(self, term: Term, kind: int, lhs: Term, rhs: Term) -> Term:
        width, is_unsigned = term.size(), kind in (*_UNSIGNED_QUOTIENTS, *_UNSIGNED_RESTS)
        key = (term.arg(0).get_id(), term.arg(1).get_id(), is_unsigned)
        if key not in self._divided:
            self._divided[key] = self._toward_zero(*(_unsigned(it, width) if is_unsigned else it for it in (lhs, rhs)))
        quotient, rest = self._divided[key]
        if kind in _MODULI:
            rest = z3.If(z3.And(rest != 0, (rest < 0) != (rhs < 0)), rest + rhs, rest)
        result = quotient if kind in (*_SIGNED_QUOTIENTS, *_UNSIGNED_QUOTIENTS) else rest
        return z3.If(rhs == 0, self._in_range(self._unknown(), width), _signed(result, width))

    def _toward_zero(self, lhs: Term, rhs: Term) -> tuple[Term, Term]:
        quotient, rest, rhs = self._unknown(), self._unknown(), z3.simplify(rhs)
        size = z3.If(rhs < 0, -rhs, rhs)
        is_rest = z3.If(lhs < 0, z3.And(-size < rest, rest <= 0), z3.And(rest >= 0, rest < size))
        self.definitions.append(z3.Or(rhs == 0, z3.And(lhs == quotient * rhs + rest, is_rest)))
        return quotient, rest
