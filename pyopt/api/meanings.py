"""Meanings that are written outside pyopt: functions of plain numbers and arrays."""

from collections.abc import Callable

from pyopt.api.rules import annotated_kinds
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.exchange import is_numeric, to_datum, to_python
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.meanings import declare_for_kind
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import Elementwise
from pyopt.support.diagnostics import plural


def add_meaning(function: Callable[..., object]) -> None:
    for kind in annotated_kinds(function):
        declare_for_kind(kind, lambda op: _prepare(op, function))


def _prepare(op: Op, function: Callable[..., object]) -> Callable[..., Datum]:
    types = op.operand_types + op.result_types
    if op.regions or op.successors or any(isinstance(it, MemRefType) or not is_numeric(it) for it in types):
        raise Unsupported(op, "is from a plug-in, whose meanings cover only scalars, vectors and tensors of numbers")
    by_element = op.has(Elementwise) and bool(op.operands and op.results)
    inputs = [type.scalar if by_element else type for type in op.operand_types]
    outputs = [type.scalar if by_element else type for type in op.result_types]
    has_one_result = len(outputs) == 1 if by_element else [it.arity for it in op.declaration.results] == ["one"]

    def apply(*operands: Datum) -> Datum:
        if any(map(first_poison, operands)):
            raise Unsupported(op, "gets poison, which a plug-in's meaning can't take")
        answer = function(op, *map(to_python, operands, inputs))
        answers = [answer] if len(outputs) == 1 else [] if answer is None else answer
        if not isinstance(answers, list | tuple) or len(answers) != len(outputs):
            raise op.error(f"has {plural(len(outputs), 'result')}, for which {function.__name__} gave {answer!r}")
        try:
            results = tuple(map(to_datum, answers, outputs))
        except ValueError as reason:
            raise op.error(f"got a wrong result from {function.__name__}: {reason}") from None
        return results[0] if has_one_result else results

    return elementwise(op, apply) if by_element else apply
