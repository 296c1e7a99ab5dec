"""Lifts the *formula* of an op, which says what it computes for one element, to poison and to whole arrays.

@formula
def shift_left(op: arith.ShLI, value: Bits, amount: Bits) -> Computed:
    return Computed(value << amount, poison=z3.UGE(amount, value.size()))
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import z3

from pyopt.interpreter.counterparts import twin
from pyopt.interpreter.elementwise import risky_dividends
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Reference, Symbolic, lane_by_lane, width_of
from pyopt.interpreter.symbolic.table import NoEncoding, declare_encoding, load_encodings
from pyopt.interpreter.symbolic.terms import FALSE, Bits, Condition, Fact, all_of, any_of, folded, is_constant, negated
from pyopt.ir.operation import Op
from pyopt.ir.tables import annotated_classes
from pyopt.ir.types import Type


class Computed(NamedTuple):
    bits: Bits | tuple[Bits, ...]  # several if the op has several results
    poison: Condition = FALSE
    undefined: Condition = FALSE
    facts: tuple[Fact, ...] = ()
    rounds_as: Op | None = None  # the op of arith or math whose fast-math flags apply

    def also_poison_if(self, *conditions: Condition) -> "Computed":
        return self._replace(poison=any_of(self.poison, *conditions))


Formula = Callable[..., Computed | Bits]  # of the op and the bits of its operands
F = TypeVar("F", bound=Formula)

_formulas: dict[type, Formula] = {}


def formula(function: F) -> F:
    declare_formula(function, *annotated_classes(function))
    return function


def declare_formula(function: Formula, *kinds: type[Op]) -> None:
    _formulas.update(dict.fromkeys(kinds, function))
    declare_encoding(elementwise, *kinds)


def compute(op: Op, *operands: Bits) -> Computed:
    """What the op's formula gives."""
    load_encodings(op.dialect)
    function = next((_formulas[kind] for kind in type(op).__mro__ if kind in _formulas), None)
    if not function:
        raise NoEncoding("has no encoding")
    return _computed(function(op, *operands))


def _computed(outcome: Computed | Bits) -> Computed:
    return outcome if isinstance(outcome, Computed) else Computed(outcome)


def elementwise(op: Op, frame: Frame, function: Formula = compute) -> Symbolic:
    operands = frame.all(op.operands)
    if any(isinstance(it, Reference | tuple) for it in operands):
        raise NoEncoding(f"has no encoding on '{op.operands[0].type}'")
    if len({it.shape for it in operands if isinstance(it, np.ndarray)}) > 1:
        raise NoEncoding("has operands of different shapes")
    for type in op.result_types:
        width_of(type.scalar)
    return lane_by_lane(partial(_on_lanes, op, frame, function), *operands, results=len(op.results))


def like(frame: Frame, kind: type[Op], *operands: Type, result: Type, **fields: Any) -> Callable[..., Symbolic]:
    """What an op of that kind computes, on lanes and on arrays of them."""
    return partial(lane_by_lane, partial(_on_lanes, twin(frame.op, kind, operands, result, **fields), frame, compute))


def _on_lanes(op: Op, frame: Frame, function: Formula, *lanes: Lane) -> Lane | tuple[Lane, ...]:
    """Poison in gives poison out, except where some number in its place is undefined."""
    frame.run.spend()
    operands, is_given_poison = [lane.bits for lane in lanes], any_of(*(lane.poison for lane in lanes))
    bits, poison, undefined, facts, rounds_as = _computed(function(op, *operands))
    if rounds_as and frame.run.deviate:
        bits = frame.run.deviate(rounds_as, operands, bits)
    results = bits if isinstance(bits, tuple) else (bits,)
    if all(map(is_constant, operands)):
        poison, undefined, results = folded(poison), folded(undefined), tuple(map(folded, results))
    frame.run.facts += facts
    frame.undefined_if(all_of(undefined, negated(is_given_poison)))
    if dividends := risky_dividends(op):
        frame.undefined_if(lanes[-1].poison)
        for dividend in dividends if not z3.is_false(lanes[0].poison) else ():
            outcome = _computed(function(op, z3.BitVecVal(dividend, operands[0].size()), operands[-1]))
            frame.undefined_if(all_of(lanes[0].poison, folded(outcome.undefined)))
    poison = any_of(is_given_poison, poison)
    return tuple(Lane(it, poison) for it in results) if isinstance(bits, tuple) else Lane(results[0], poison)
