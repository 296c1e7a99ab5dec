"""Lowers functions, calls and returns to SPIR-V. A function has at most one result there."""

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import func, gpu, spirv
from pyopt.ir.graph import Value, types_of
from pyopt.ir.types import FunctionType
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


def _converted_signature(signature: FunctionType, rewriter: SpirvRewriter) -> FunctionType:
    if len(signature.results) > 1:
        raise Refused("a function may have at most one result")
    return FunctionType(*[tuple(map(rewriter.types.convert, types)) for types in (signature.inputs, signature.results)])


@lowering
def function(op: func.Func, rewriter: SpirvRewriter) -> Outcome:
    signature = _converted_signature(op.signature, rewriter)
    attributes = op.attributes.without("function_type")
    lowered = rewriter.add(spirv.Func(function_type=signature, body=rewriter.take(op.body), attributes=attributes))
    if lowered.body.blocks:
        rewriter.convert_signature(lowered.body.entry)
    return ()


@lowering
def leave(op: func.Return | gpu.Return, rewriter: SpirvRewriter) -> Outcome:
    values: list[Value] = rewriter.converted_all(op.operands)
    if len(values) > 1 or (not isinstance(op.parent_op, spirv.Func) and types_of(values) != op.operand_types):
        return Refusal("its function keeps its results")
    return spirv.ReturnValue(*values) if values else spirv.Return()


@lowering
def call(op: func.Call, rewriter: SpirvRewriter) -> Outcome:
    results = _converted_signature(FunctionType(op.operand_types, op.result_types), rewriter).results
    return spirv.FunctionCall(rewriter.converted_all(op.operands), callee=op.callee, output=next(iter(results), None))
