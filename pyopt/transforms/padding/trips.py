"""Padding the operands of a structured op gives its loops more trips. This keeps those from changing its results."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from pyopt.dialects import arith, complex, linalg, scf
from pyopt.dialects.arith.reductions import neutral_element
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects, number_of
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.speculation import can_run_early
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type
from pyopt.rewrite.folding import materialize, try_fold
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.accumulations import accumulation_of


def zero_of(type: Type) -> Attribute | None:
    is_number = isinstance(type, FloatType | IndexType) or (isinstance(type, IntegerType) and not type.signedness)
    return number_attr(0, type) if is_number else None


def can_zero(type: Type) -> bool:
    return zero_of(type.element if isinstance(type, ComplexType) else type) is not None


def emit_zero(builder: Builder, type: Type) -> Value:
    if not isinstance(type, ComplexType):
        return builder.constant(0, type)
    part = builder.constant(0, type.element)
    return builder.value(complex.Create(part, part, result=type))


def harmful_loops(op: linalg.Structured, grown: Iterable[int], paddings: Sequence[Attribute | None]) -> list[int]:
    """Those of the grown loops whose new trips must be skipped. `paddings` has each operand's, if it is known."""
    if not _is_safe(op.payload().entry):
        return sorted(grown)
    outputs = list(enumerate(op.indexing_maps))[len(op.inputs) :]
    return [
        loop
        for loop in sorted(grown)
        if not all(AffineDim(loop) in map.results or _adds_nothing(op, at, loop, paddings) for at, map in outputs)
    ]


def _is_safe(payload: Block) -> bool:
    return all(has_no_effects(op) and can_run_early(op) for op in payload.ops[:-1])


def _adds_nothing(op: linalg.Structured, position: int, loop: int, paddings: Sequence[Attribute | None]) -> bool:
    """Whether the payload, folded with the padding of the inputs along `loop`, combines an output with its identity."""
    payload = op.payload().clone().entry
    found = accumulation_of(
        payload, payload.arguments[position], payload.terminator.operands[position - len(op.inputs)]
    )
    for element, map, padding in zip(payload.arguments[: len(op.inputs)], op.indexing_maps, paddings, strict=False):
        if padding and AffineDim(loop) in map.results:
            Rewriter().replace_uses(element, Builder(payload, payload.first).constant(padding, element.type))
    for inner in payload.ops[:-1]:
        if found and inner is not found.step and inner.operands and (folded := try_fold(inner)):
            Rewriter().replace(inner, materialize(Rewriter(inner), inner, folded))
    is_neutral = found is not None and any(
        number_of(term) == neutral_element(type(found.step), term.type) for term in found.step.operands
    )
    Rewriter().erase_block(payload)  # the copy uses values from outside too
    return is_neutral


def skip_trips(op: linalg.Generic, limits: dict[int, Value], emit_index: Callable[[Builder, int], Value]) -> None:
    """Leaves the outputs as they are in the trips whose index along one of these loops reaches its limit."""
    payload = op.body.entry
    *body, terminator = payload.ops
    is_safe, builder, olds = _is_safe(payload), Rewriter(terminator), payload.arguments[len(op.inputs) :]
    tests = [builder.value(arith.CmpI(emit_index(builder, loop), end, predicate="slt")) for loop, end in limits.items()]
    is_real = reduce(lambda *pair: builder.value(arith.AndI(*pair)), tests)
    if is_safe:
        pairs = zip(terminator.operands, olds, strict=True)
        terminator.set_operands([builder.value(arith.Select(is_real, new, old)) for new, old in pairs])
        return
    choice = builder.add(scf.If.build(is_real, terminator.operand_types, with_else=True))
    leave = choice.then.entry.terminator
    for inner in body:
        if not isinstance(inner, linalg.Index):
            Rewriter(leave).move(inner)
    leave.set_operands(terminator.operands)
    choice.otherwise.entry.terminator.set_operands(olds)
    terminator.set_operands(choice.results)
