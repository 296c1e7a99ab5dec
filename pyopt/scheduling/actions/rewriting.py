"""Patterns, passes and printing."""

from collections.abc import Sequence

from pyopt.dialects import transform
from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr
from pyopt.ir.effects import is_dead
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.ir.types import i1
from pyopt.ir.verifier import is_valid, verify
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.manager import PassManager
from pyopt.rewrite.patterns import CANONICALIZATIONS, Pattern, PatternSet
from pyopt.rewrite.rewriter import Rewriter
from pyopt.scheduling.definitions import action, pattern_set, patterns_of
from pyopt.scheduling.failures import Definite, at_script, definite
from pyopt.scheduling.interpreter import Interpreter
from pyopt.support.diagnostics import CompileError, Diagnostic, UsageError, report
from pyopt.support.printouts import print_out
from pyopt.syntax.printing.printer import PrintOptions, print_op
from pyopt.transforms.loops.invariants import hoist_invariants

_SWEEPS = 10
_MOST_ROUNDS = 50  # of patterns and CSE in turn


class _Union(PatternSet):
    """Asks each set anew, since one may grow as dialects load."""

    def __init__(self, sets: Sequence[PatternSet]) -> None:
        super().__init__()
        self._sets = sets

    def for_op(self, kind: type[Op]) -> list[Pattern]:
        return sorted((it for patterns in self._sets for it in patterns.for_op(kind)), key=lambda it: -it.benefit)


@action
def apply_patterns(op: transform.ApplyPatterns, target: Op, interpreter: Interpreter) -> None:
    patterns = _Union([patterns_of(it) for it in op.patterns.walk()])
    if any(it.reorders for it in op.patterns.walk() if isinstance(it, transform.PatternSetOp)):
        interpreter.allow_reordering()
    sweeps = _SWEEPS if op.max_iterations < 0 else op.max_iterations
    rewrites = None if op.max_num_rewrites < 0 else op.max_num_rewrites
    for _ in range(_MOST_ROUNDS):
        if not apply_greedily(target, patterns, max_iterations=sweeps, max_rewrites=rewrites).converged:
            raise target.error(f"still changed in the last of {sweeps} sweeps")
        if not (op.apply_cse and interpreter.run_pass("cse", target)):
            return


@pattern_set
def canonicalization(op: transform.CanonicalizationPatterns) -> PatternSet:
    return CANONICALIZATIONS


@action
def apply_cse(op: transform.ApplyCse, target: Op, interpreter: Interpreter) -> None:
    interpreter.run_pass("cse", target)


@action
def apply_dce(op: transform.ApplyDce, target: Op) -> None:
    for inner in reversed(target.walk()[1:]):
        if inner.parent and is_dead(inner):
            Rewriter().erase(inner)


@action
def apply_licm(op: transform.ApplyLicm, target: LoopLike) -> None:
    hoist_invariants(target)


@action
def apply_registered_pass(
    op: transform.ApplyRegisteredPass,
    target: list[Op],
    dynamic_options: list[list[Attribute]],
    interpreter: Interpreter,
) -> list[Op]:
    options = {key: _spell_option(value, dynamic_options) for key, value in op.options.entries}
    try:
        steps = interpreter.find_steps(op.pass_name, options)
    except UsageError as error:
        raise definite(op, f"can't run its pass: {error.message}") from None
    for step in steps:
        with interpreter.step(op, step.definition.name) as shown:
            shown.reorders, shown.deallocates = step.definition.reorders, step.definition.deallocates
            for root in interpreter.handles.current(target, op):
                assert isinstance(root, Op)
                PassManager().run([step], root)
    return target


def _spell_option(value: Attribute, parameters: Sequence[Sequence[Attribute]]) -> str:
    match value:
        case transform.ParamOperand(position=position):
            return ",".join(_spell_option(item, ()) for item in parameters[position])
        case ArrayAttr(items=items):
            return ",".join(_spell_option(item, parameters) for item in items)
        case IntegerAttr() if value.type is i1:
            return value.text
        case StringAttr() | IntegerAttr() | FloatAttr():
            return str(value.value)
    return "" if value is UNIT else str(value)


@action
def annotate(op: transform.Annotate, target: Op, param: Attribute | None, interpreter: Interpreter) -> None:
    Rewriter().set_attribute(target, op.key, param or UNIT)
    if op.key in target.declaration.attribute_keys:  # later steps take valid IR for granted
        _verify(op, interpreter.root)


@action
def verify_payload(op: transform.Verify, target: Op) -> None:
    _verify(op, target)


def _verify(op: Op, target: Op) -> None:
    try:
        verify(target)
    except CompileError as error:
        raise at_script(op, error, Definite) from None


@action
def print_payload(op: transform.Print, target: list[Op], interpreter: Interpreter) -> None:
    root = interpreter.root
    options = PrintOptions(not is_valid(root), local_scope=op.use_local_scope, skip_regions=op.skip_regions)
    lines = [f"[[[ IR printer: {op.title + ' ' if op.title else ''}{'' if op.target else 'top-level '}]]]"]
    lines += [print_op(it, options, it if op.use_local_scope else root) for it in (target if op.target else [root])]
    print_out("\n".join(lines) + "\n")


@action
def emit_remark_at(op: transform.EmitRemarkAt, at: Op | Value) -> None:
    report(Diagnostic("remark", at.location, op.message))


@action
def emit_param_as_remark(op: transform.EmitParamAsRemark, param: list[Attribute], anchor: list[Op]) -> None:
    message = (f"{op.message} " if op.message else "") + ", ".join(map(str, param))
    for place in anchor if op.anchor else [op]:
        report(Diagnostic("remark", place.location, message))
