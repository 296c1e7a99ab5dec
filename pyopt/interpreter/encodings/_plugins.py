"""Encodings that are written outside pyopt: functions of the solver's bit vectors and floats, which see no poison."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import z3

from pyopt.interpreter.symbolic.elementwise import Computed, elementwise
from pyopt.interpreter.symbolic.floats import as_float, sort_of
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lane_by_lane, lanes_in, shape_of, width_of
from pyopt.interpreter.symbolic.table import Encoding, NoEncoding, declared_by_plugin
from pyopt.interpreter.symbolic.terms import Bits, Fact, Term, any_of, as_bit, uninterpreted
from pyopt.ir.operation import Op
from pyopt.ir.traits import Elementwise, Pure
from pyopt.ir.types import FloatType, Type
from pyopt.support.diagnostics import plural


def encode(op: Op, frame: Frame) -> Symbolic:
    function = declared_by_plugin(op)
    assert function
    if op.regions or not (op.has(Pure) and op.results):
        raise NoEncoding("must be Pure, and have results but no regions, for its encoding to count")
    if op.has(Elementwise) and op.operands:
        results = elementwise(op, frame, partial(_on_elements, function))
        results = results if len(op.results) > 1 else [results]
    else:
        results = _on_whole_values(function, op, frame)
    return results[0] if [field.arity for field in op.declaration.results] == ["one"] else results


def _on_elements(function: Encoding, op: Op, *operands: Bits) -> Computed:
    answers = _answers(function, op, list(map(_term, operands, op.operand_types)))
    bits, facts = zip(*(_bits(op, *pair) for pair in zip(answers, op.result_types, strict=True)), strict=True)
    return Computed(bits if len(bits) > 1 else bits[0], facts=sum(facts, ()))


def _on_whole_values(function: Encoding, op: Op, frame: Frame) -> list[Symbolic]:
    poison = any_of(*(lane.poison for lane in lanes_in(tuple(frame.all(op.operands)))))
    operands = [lane_by_lane(partial(_term_of_lane, it.type), frame[it]) for it in op.operands]
    results = []
    for answer, type in zip(_answers(function, op, operands), op.result_types, strict=True):
        if (array := np.asarray(answer, object)).shape != shape_of(type):
            raise op.error(f"got the shape {list(array.shape)} from its encoding, for a '{type}'")
        pairs = [_bits(op, term, type) for term in array.flat]
        frame.run.facts += [fact for _, facts in pairs for fact in facts]
        results.append(from_lanes(op, type, (Lane(bits, poison) for bits, _ in pairs)))
    return results


def _answers(function: Encoding, op: Op, operands: Sequence[object]) -> Sequence[object]:
    answer = function(op, *operands)
    answers = [answer] if len(op.results) == 1 else answer
    if not isinstance(answers, list | tuple) or len(answers) != len(op.results):
        raise op.error(f"has {plural(len(op.results), 'result')}, for which its encoding gave {answer!r}")
    return answers


def _term(bits: Bits, type: Type) -> Term:
    return as_float(bits, type) if isinstance(type.scalar, FloatType) else bits


def _term_of_lane(type: Type, lane: Lane) -> Term:
    return _term(lane.bits, type)


def _bits(op: Op, term: Term, type: Type) -> tuple[Bits, tuple[Fact, ...]]:
    """Also gives the fact that ties the bits of a float to its value."""
    width, is_float = width_of(type.scalar), isinstance(type.scalar, FloatType)
    term = as_bit(term) if z3.is_bool(term) else term
    if not z3.is_expr(term) or term.sort() != (sort_of(type) if is_float else z3.BitVecSort(width)):
        raise op.error(f"got {term!r:.80} from its encoding, which is no term for a '{type.scalar}'")
    if not is_float:
        return term, ()
    bits = uninterpreted(f"{op.name} {type.scalar}", width, term)
    return bits, (Fact(bits, as_float(bits, type) == term),)
