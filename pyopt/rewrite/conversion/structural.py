"""Converts the types of ops that only pass values on: functions, calls, returns, branches and region control flow."""

from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.traits import Terminator
from pyopt.ir.types import FunctionType
from pyopt.rewrite.conversion.casts import CAST
from pyopt.rewrite.conversion.driver import apply_full_conversion
from pyopt.rewrite.conversion.rewriter import ConversionRewriter
from pyopt.rewrite.conversion.target import ConversionTarget
from pyopt.rewrite.conversion.types import TypeConverter
from pyopt.rewrite.patterns import Rule, pattern

_Rewriter = ConversionRewriter[TypeConverter]


def convert_types(root: Op, types: TypeConverter, /, *patterns: Rule) -> None:
    """Leaves no value inside `root` of a type that `types` would change.

    `patterns` rewrite the ops that compute with such values. The ops that only pass them on need none.
    """

    def is_converted(op: Op) -> bool:
        signature = (*op.signature.inputs, *op.signature.results) if isinstance(op, FunctionLike) else ()
        return types.has_legal_types(op) and all(map(types.is_legal, signature))

    target = ConversionTarget().legal_if(Op, is_converted).legal(CAST)
    apply_full_conversion(root, target, [*patterns, retype_function, retype_control_flow], types)


@pattern(benefit=0)
def retype_function(op: FunctionLike, rewriter: _Rewriter) -> Op | None:
    if not isinstance(op.function_type, FunctionType):
        return None
    convert, new = rewriter.types.convert, _retyped(op, rewriter)
    assert isinstance(new, FunctionLike)
    new.function_type = FunctionType(
        tuple(map(convert, op.signature.inputs)), tuple(map(convert, op.signature.results))
    )
    return new


@pattern(benefit=0)
def retype_control_flow(op: Op, rewriter: _Rewriter) -> Op | None:
    return _retyped(op, rewriter) if isinstance(op, CallLike | RegionBranch) or op.has(Terminator) else None


def _retyped(op: Op, rewriter: _Rewriter) -> Op:
    regions = [rewriter.take(region) for region in op.regions]
    for region in regions:
        rewriter.convert_signatures(region)
    results = list(map(rewriter.types.convert, op.result_types))
    return op.create(rewriter.converted_all(op.operands), results, op.attributes, regions, op.successors)
